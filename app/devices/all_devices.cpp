#include "app/devices/all_devices.hpp"

#include <fmt/core.h>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/device/isolated/server.hpp"
#include "core/device/reference/reference_device.hpp"
#include "gpu/cuda/cuda_device.hpp"
#include "gpu/opencl/opencl_device.hpp"

#ifndef CONCORD_SLIM
#include "core/device/cpu/cpu_device.hpp"
#endif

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

device::KernelCache user_cache() {
    return device::KernelCache(device::KernelCache::default_folder());
}

constexpr auto back_ends = std::to_array<BackEnd>({
#ifdef CONCORD_SLIM
    {"cpu", [] { return Infos{device::interpreted_cpu_info()}; },
     [](std::size_t, int threads) { return device::open_interpreted_cpu(threads); }},
#else
    {"cpu", [] { return Infos{device::cpu_info()}; },
     [](std::size_t, int threads) { return device::open_cpu(threads, user_cache()); }},
#endif
    {"reference", [] { return Infos{device::reference_info()}; },
     [](std::size_t, int threads) { return device::open_reference(threads); }},
    {"opencl", gpu::list_opencl, gpu::open_opencl},
    {"cuda", gpu::list_cuda,
     [](std::size_t number, int threads) { return gpu::open_cuda(number, threads, user_cache()); }},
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

std::unique_ptr<device::Device> open_judge(const std::string& id, int threads) {
    return open_device(id == "cpu" ? "reference" : "cpu", threads);
}

}  // namespace

device::DeviceCatalogue all_devices() {
    // This names the running program even after an upgrade has replaced its file.
    return {list_devices, open_device, open_judge, "/proc/self/exe"};
}

void serve_if_asked(int argc, char** argv) {
    if (argc == 2 && argv[1] == device::serve_argument) device::serve(all_devices());
}

}  // namespace concord::app
