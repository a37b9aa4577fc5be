#include "app/devices/all_devices.hpp"

#include <fmt/core.h>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/device/cpu/cpu_device.hpp"
#include "core/device/reference/reference_device.hpp"
#include "gpu/opencl/opencl_device.hpp"

namespace concord::app {
namespace {

using device::DeviceInfo;
using Infos = std::vector<DeviceInfo>;

struct BackEnd {
    std::string_view name;
    /// Throws ComputeError with the reason when there is no device.
    Infos (*list)();
    std::unique_ptr<device::Device> (*open)(std::size_t number, int threads);
};

constexpr auto back_ends = std::to_array<BackEnd>({
    {"cpu", [] { return Infos{device::cpu_info()}; },
     [](std::size_t, int threads) {
         return device::open_cpu(threads, device::KernelCache(device::KernelCache::default_folder()));
     }},
    {"reference", [] { return Infos{device::reference_info()}; },
     [](std::size_t, int threads) { return device::open_reference(threads); }},
    {"opencl", gpu::list_opencl, gpu::open_opencl},
    {"cuda",
     []() -> Infos { throw ComputeError("this version has no CUDA back end; NVIDIA cards are listed under opencl"); },
     nullptr},
});

device::DeviceCatalogue::Listing list_devices() {
    device::DeviceCatalogue::Listing listing;
    for (const BackEnd& back_end : back_ends) {
        try {
            for (const DeviceInfo& info : back_end.list()) listing.devices.push_back(info);
        } catch (const ComputeError& error) {
            listing.missing.push_back({std::string(back_end.name), error.what()});
        }
    }
    return listing;
}

/// Asks only the back end that is named, since waking a driver takes time.
std::unique_ptr<device::Device> open_device(const std::string& id, int threads) {
    std::vector<std::string> known;
    for (const BackEnd& back_end : back_ends) {
        known.emplace_back(back_end.name);
        if (id.substr(0, id.find(':')) != back_end.name) continue;
        Infos infos;
        try {
            infos = back_end.list();
        } catch (const ComputeError& error) {
            throw InputError(fmt::format("device '{}' is not available: {}", excerpt(id), error.what()));
        }
        known.clear();
        for (const DeviceInfo& info : infos) {
            if (info.id == id || info.id == id + ":0") return back_end.open(known.size(), threads);
            known.push_back(info.id);
        }
        break;
    }
    throw InputError(unknown_name("device", id, known));
}

}  // namespace

device::DeviceCatalogue all_devices() {
    return {list_devices, open_device};
}

}  // namespace concord::app
