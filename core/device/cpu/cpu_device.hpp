// The tuned CPU path: explicit vectors, compiled by LLVM, cached on disk, and run on several threads.
#pragma once

#include "core/device/device.hpp"
#include "core/device/kernel_cache.hpp"

namespace concord::device {

DeviceInfo cpu_info();
std::unique_ptr<Device> open_cpu(int threads, KernelCache cache);

}  // namespace concord::device
