// OpenCL devices, numbered across all platforms.
#pragma once

#include "core/device/device.hpp"

namespace concord::gpu {

/// Throws ComputeError, with the reason, when there is none.
std::vector<device::DeviceInfo> list_opencl();

/// `number` is a position in that list.
std::unique_ptr<device::Device> open_opencl(std::size_t number, int threads);

}  // namespace concord::gpu
