#include "app/commands/devices_in_use.hpp"

#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"

namespace concord::app {

study::Runtime runtime_for(const DeviceOptions& options, bool spot_checks, const std::atomic<bool>* stop) {
    return study::Runtime(all_devices(),
                          study::device_choice(options.id, options.precision, options.threads, spot_checks), stop);
}

study::Target open_target(study::Runtime& runtime, const study::ExpectedWork* work, bool is_isolated) {
    study::Target target = runtime.target(work);
    print_warnings(runtime.take_notes());
    if (target.device.info().is_external && !is_isolated) report_driver_crashes();
    return target;
}

void require_named_device(const DeviceOptions& options) {
    if (options.id == study::automatic_device)
        throw InputError("'auto' chooses a device for a run or a fit; here, name one that 'concord-cli devices' lists");
}

}  // namespace concord::app
