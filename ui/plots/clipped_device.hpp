// Paints on another device, and cuts each shape to the clipping rectangle first.
#pragma once

#include <QPaintDevice>
#include <memory>

namespace concord::ui {

/// For SVG: Qt's generator ignores clipping, and many readers of SVG do too.
class ClippedDevice : public QPaintDevice {
public:
    explicit ClippedDevice(QPaintDevice& target);
    ~ClippedDevice() override;

    QPaintEngine* paintEngine() const override { return engine_.get(); }

protected:
    int metric(PaintDeviceMetric metric) const override;

private:
    QPaintDevice& target_;
    std::unique_ptr<QPaintEngine> engine_;
};

}  // namespace concord::ui
