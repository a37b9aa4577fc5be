// The most that a device can do, as two plain kernels find it.
#pragma once

#include "core/base/control.hpp"
#include "core/device/device.hpp"

namespace concord::bench {

/// For each second.
struct Rates {
    /// Read and written, in a copy within the device's memory.
    double bytes = 0;
    /// A product and a sum count as two.
    double operations = 0;
};

/// Each is timed for about `seconds`.
Rates measure_rates(device::Device& device, device::Precision precision, double seconds, const Control& control);

}  // namespace concord::bench
