// The device that the window computes on, and how far it can be trusted.
#pragma once

#include <QObject>

#include "core/study/runtime/opened_device.hpp"
#include "core/study/task/results.hpp"

namespace concord::ui {

class DeviceSelection : public QObject {
    Q_OBJECT

public:
    explicit DeviceSelection(device::DeviceCatalogue catalogue) : catalogue_(std::move(catalogue)) {}

    const device::DeviceCatalogue& catalogue() const { return catalogue_; }
    const study::DeviceChoice& choice() const { return choice_; }
    device::Precision precision() const;
    /// The stored one, or once a spot check has failed, Diverges until a device is chosen again.
    verify::Verdict verdict() const { return has_failed_spot_check_ ? verify::Verdict::Diverges : stored_verdict_; }

    void choose(study::DeviceChoice choice);
    /// Once the chosen device has said what it is.
    void describe(const device::DeviceInfo& info);
    /// Gives whether the stored verdict has changed.
    bool read_verdict();
    /// Takes note of a failed spot check, if the work ran on the chosen device.
    void note(const study::RunRecord& run);
    /// The results, with a warning if this device has failed an earlier spot check.
    std::shared_ptr<const study::Results> with_doubts(const std::shared_ptr<const study::Results>& results) const;

Q_SIGNALS:
    void changed();

private:
    device::DeviceCatalogue catalogue_;
    study::DeviceChoice choice_;
    std::optional<device::DeviceInfo> info_;
    verify::Verdict stored_verdict_ = verify::Verdict::Unchecked;
    bool has_failed_spot_check_ = false;
};

}  // namespace concord::ui
