// The user's choice of device, and that device opened, with its judge if it needs one.
#pragma once

#include "core/study/compute.hpp"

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
    OpenedDevice(const device::DeviceCatalogue& catalogue, const DeviceChoice& choice)
        : id(choice.id),
          device(catalogue.open(id, choice.threads)),
          judge(device->info().is_external ? catalogue.open_judge(id, choice.threads) : nullptr) {}

    Target target(const DeviceChoice& choice) const {
        return {*device, choice.precision, judge.get(), choice.spot_checks, verify::Verdicts::of_user()};
    }

    std::string id;
    std::unique_ptr<device::Device> device;
    std::unique_ptr<device::Device> judge;
};

}  // namespace concord::study
