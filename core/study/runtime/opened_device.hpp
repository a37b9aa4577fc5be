// The user's choice of device, and that device opened, with its reference if it needs one.
#pragma once

#include "core/study/task/target.hpp"

namespace concord::study {

struct DeviceChoice {
    std::string id = "cpu";
    std::optional<device::Precision> precision;
    int threads = 0;
    bool spot_checks = true;

    bool operator==(const DeviceChoice&) const = default;
};

/// It must go on the thread that opened it.
struct OpenedDevice {
    /// With `stop`, which outlives it, a driver is held by another process: see DeviceCatalogue::open_isolated.
    OpenedDevice(const device::DeviceCatalogue& catalogue, const DeviceChoice& choice,
                 const std::atomic<bool>* stop = nullptr)
        : id(choice.id),
          device(stop != nullptr ? catalogue.open_isolated(id, choice.threads, stop)
                                 : catalogue.open(id, choice.threads)),
          reference(device->info().is_external ? catalogue.open_reference_device(id, choice.threads) : nullptr) {
        device->set_host(reference.get());
    }

    Target target(const DeviceChoice& choice) const {
        const verify::Verdicts verdicts = verify::Verdicts::of_user();
        verdicts.apply_settings(*device);
        return {*device, choice.precision, reference.get(), choice.spot_checks, verdicts};
    }

    std::string id;
    std::unique_ptr<device::Device> device;
    std::unique_ptr<device::Device> reference;
};

}  // namespace concord::study
