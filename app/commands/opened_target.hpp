// The device that a command's options name, and its judge if it needs one.
#pragma once

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"
#include "core/study/compute.hpp"

namespace concord::app {

class OpenedTarget {
public:
    explicit OpenedTarget(const DeviceOptions& options) : precision_(device::precision_named(options.precision)) {
        const device::DeviceCatalogue catalogue = all_devices();
        device_ = catalogue.open(options.id, options.threads);
        const device::DeviceInfo info = device_->info();
        if (!info.notice.empty()) print_warnings({info.notice});
        if (info.is_external) judge_ = catalogue.open_judge(options.id, options.threads);
    }

    study::Target target(bool spot_checks = true) const {
        return {*device_, precision_, judge_.get(), spot_checks, verify::Verdicts::of_user()};
    }

private:
    std::optional<device::Precision> precision_;
    std::unique_ptr<device::Device> device_;
    std::unique_ptr<device::Device> judge_;
};

}  // namespace concord::app
