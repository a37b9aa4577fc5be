// NVIDIA cards, through the driver's API and NVRTC.
#pragma once

#include "core/device/device.hpp"
#include "core/device/kernel_cache.hpp"

namespace concord::gpu {

/// Throws ComputeError when there is none, and says whether the driver, NVRTC or both are missing.
std::vector<device::DeviceInfo> list_cuda();

/// `number` is a position in that list.
std::unique_ptr<device::Device> open_cuda(std::size_t number, int threads, device::KernelCache cache);

}  // namespace concord::gpu
