#include "app/commands/opened_target.hpp"

#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"

namespace concord::app {

DeviceOptions chosen_for(DeviceOptions options, const study::ExpectedWork& work) {
    if (options.id != study::automatic_device) return options;
    std::vector<std::string> notes;
    options.id = study::with_fastest_device({options.id, device::precision_named(options.precision), options.threads},
                                            all_devices(), work, notes, catch_interrupt())
                     .id;
    print_warnings(notes);
    return options;
}

void require_named_device(const DeviceOptions& options) {
    if (options.id == study::automatic_device)
        throw InputError("'auto' chooses a device for a run or a fit; here, name one that 'concord-cli devices' lists");
}

OpenedTarget::OpenedTarget(const DeviceOptions& options, bool spot_checks, const std::atomic<bool>* stop)
    : choice_{options.id, device::precision_named(options.precision), options.threads, spot_checks},
      opened_(all_devices(), choice_, stop) {
    const device::DeviceInfo info = opened_.device->info();
    if (!info.notice.empty()) print_warnings({info.notice});
    if (info.is_external && stop == nullptr) report_driver_crashes();
}

}  // namespace concord::app
