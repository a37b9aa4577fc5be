// The machine's devices, each with its driver, memory, precisions and verdict.
#pragma once

#include <QTreeWidget>

#include "core/verify/verdicts.hpp"

namespace concord::ui {

class DeviceList : public QTreeWidget {
    Q_OBJECT

public:
    DeviceList();

    /// Highlights the device that `id` names, or else the first.
    void show_devices(std::vector<device::DeviceInfo> devices, const std::string& id);
    void read_verdicts();
    /// Null until there are devices.
    const device::DeviceInfo* highlighted() const;

private:
    std::vector<device::DeviceInfo> devices_;
};

}  // namespace concord::ui
