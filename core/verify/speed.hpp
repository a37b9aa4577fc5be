// A rough measure of a device's speed, to show beside the CPU's.
#pragma once

#include "core/base/control.hpp"
#include "core/device/device.hpp"

namespace concord::verify {

/// Evaluations of the cylinder's amplitude in a second, on work that lasts long enough to time.
double measure_speed(device::Device& device, device::Precision precision, const Control& control);

}  // namespace concord::verify
