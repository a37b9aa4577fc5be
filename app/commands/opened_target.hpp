// The device that a command's options name, and its judge if it needs one.
#pragma once

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"
#include "core/study/opened_device.hpp"

namespace concord::app {

class OpenedTarget {
public:
    explicit OpenedTarget(const DeviceOptions& options, bool spot_checks = true)
        : choice_{options.id, device::precision_named(options.precision), options.threads, spot_checks},
          opened_(all_devices(), choice_) {
        const device::DeviceInfo info = opened_.device->info();
        if (!info.notice.empty()) print_warnings({info.notice});
        if (info.is_external) report_driver_crashes();
    }

    study::Target target() const { return opened_.target(choice_); }

private:
    study::DeviceChoice choice_;
    study::OpenedDevice opened_;
};

}  // namespace concord::app
