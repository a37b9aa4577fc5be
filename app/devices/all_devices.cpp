#include "app/devices/all_devices.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/device/isolated/isolated_device.hpp"
#include "core/device/isolated/server.hpp"
#include "core/device/reference/reference_device.hpp"
#include "gpu/cuda/cuda_device.hpp"
#include "gpu/opencl/opencl_device.hpp"
#include "gpu/opencl/pocl_cache.hpp"

#ifndef CONCORD_SLIM
#include "core/device/cpu/cpu_device.hpp"
#include "core/io/measurements/nxcansas.hpp"
#endif

namespace concord::app {
namespace {

using device::DeviceInfo;
using Infos = std::vector<DeviceInfo>;

/// A launch takes a fraction of a second, but a driver may take minutes to compile a large kernel.
constexpr double hang_seconds = 300;
/// Long enough for the launches under way to end, so that a run that is stopped keeps its state.
constexpr double stop_seconds = 3;

struct BackEnd {
    std::string_view name;
    /// It loads a driver, which may crash or hang even when it is only asked what it has.
    bool has_driver;
    /// Throws ComputeError with the reason when there is no device.
    Infos (*list)();
    std::unique_ptr<device::Device> (*open)(std::size_t number, int threads);
};

device::KernelCache user_cache() {
    return device::KernelCache(device::KernelCache::default_folder());
}

constexpr auto back_ends = std::to_array<BackEnd>({
#ifdef CONCORD_SLIM
    {"cpu", false, [] { return Infos{device::interpreted_cpu_info()}; },
     [](std::size_t, int threads) { return device::open_interpreted_cpu(threads); }},
#else
    {"cpu", false, [] { return Infos{device::cpu_info()}; },
     [](std::size_t, int threads) { return device::open_cpu(threads, user_cache()); }},
#endif
    {"reference", false, [] { return Infos{device::reference_info()}; },
     [](std::size_t, int threads) { return device::open_reference(threads); }},
    {"opencl", true, gpu::list_opencl, gpu::open_opencl},
    {"cuda", true, gpu::list_cuda,
     [](std::size_t number, int threads) { return gpu::open_cuda(number, threads, user_cache()); }},
});

const BackEnd& back_end_of(const std::string& id) {
    std::vector<std::string> known;
    for (const BackEnd& back_end : back_ends) {
        if (id.substr(0, id.find(':')) == back_end.name) return back_end;
        known.emplace_back(back_end.name);
    }
    throw InputError(unknown_name("device", id, known));
}

Infos list_safely(const BackEnd& back_end, const std::filesystem::path& server) {
    return back_end.has_driver ? device::list_isolated(server, std::string(back_end.name)) : back_end.list();
}

/// A device's position among those of its back end, and its description. Only that back end is asked, since waking a
/// driver takes time.
std::pair<std::size_t, DeviceInfo> find_device(const std::string& id, const std::function<Infos()>& list) {
    Infos infos;
    try {
        infos = list();
    } catch (const ComputeError& error) {
        throw InputError(fmt::format("device '{}' is not available: {}", excerpt(id), error.what()));
    }
    std::vector<std::string> known;
    for (const DeviceInfo& info : infos) {
        if (info.id == id || info.id == id + ":0") return {known.size(), info};
        known.push_back(info.id);
    }
    throw InputError(unknown_name("device", id, known));
}

device::DeviceCatalogue::Listing list_devices(const std::filesystem::path& server) {
    device::DeviceCatalogue::Listing listing;
    for (const BackEnd& back_end : back_ends) {
        try {
            for (const DeviceInfo& info : list_safely(back_end, server)) listing.devices.push_back(info);
        } catch (const ComputeError& error) {
            listing.missing.push_back({std::string(back_end.name), error.what()});
        }
    }
    return listing;
}

std::unique_ptr<device::Device> open_device(const std::string& id, int threads) {
    const BackEnd& back_end = back_end_of(id);
    return back_end.open(find_device(id, back_end.list).first, threads);
}

}  // namespace

device::DeviceCatalogue all_devices(const std::filesystem::path& server) {
    return {
        .list = [server] { return list_devices(server); },
        .describe =
            [server](const std::string& id) {
                return find_device(id, [&] { return list_safely(back_end_of(id), server); }).second;
            },
        .open = open_device,
        .open_isolated = [server](const std::string& id, int threads,
                                  const std::atomic<bool>* stop) -> std::unique_ptr<device::Device> {
            if (!back_end_of(id).has_driver) return open_device(id, threads);
            const Timeout timeout{
                .seconds = hang_seconds, .stop = stop, .stop_seconds = stop_seconds, .is_for_each_request = true};
            return std::make_unique<device::IsolatedDevice>(server, id, 1, timeout, threads);
        },
        .open_reference_device = [](const std::string& id,
                                    int threads) { return open_device(id == "cpu" ? "reference" : "cpu", threads); },
        .server = server};
}

void serve_if_asked(int argc, char** argv) {
    offer_as_helper();
#ifndef CONCORD_SLIM
    if (argc == 2 && argv[1] == io::hdf5_helper_argument) io::serve_hdf5();
#endif
    gpu::provide_pocl_cache();
    if (argc == 2 && argv[1] == device::serve_argument)
        device::serve({[](const std::string& back_end) { return back_end_of(back_end).list(); }, open_device});
}

}  // namespace concord::app
