// The device that a command's options name, and its judge if it needs one.
#pragma once

#include "app/commands/commands.hpp"
#include "core/study/fastest_device.hpp"

namespace concord::app {

/// With "auto" replaced by the device that it takes for this work.
DeviceOptions chosen_for(DeviceOptions options, const study::ExpectedWork& work);
/// For the commands that are about a device, where "auto" means nothing. Throws InputError.
void require_named_device(const DeviceOptions& options);

class OpenedTarget {
public:
    /// `stop` is as for study::OpenedDevice.
    explicit OpenedTarget(const DeviceOptions& options, bool spot_checks = true,
                          const std::atomic<bool>* stop = nullptr);

    study::Target target() const { return opened_.target(choice_); }

private:
    study::DeviceChoice choice_;
    study::OpenedDevice opened_;
};

}  // namespace concord::app
