// The interpreter: unoptimised IR, one scalar at a time, with library maths. It judges the other devices.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

DeviceInfo reference_info();
std::unique_ptr<Device> open_reference(int threads);

}  // namespace concord::device
