// Computes a formula on a device.
#pragma once

#include "core/arrays/execution/tuning.hpp"
#include "core/arrays/formula.hpp"
#include "core/base/control.hpp"

namespace concord::arrays {

struct Evaluation {
    /// New, and in C's order.
    Array result;
    /// Reading mapped files ahead.
    double load_seconds = 0;
    double compile_seconds = 0;
    /// With the result back on the host.
    double compute_seconds = 0;
};

/// The device must have double precision if the formula uses float64. Throws ComputeError, or Stopped.
Evaluation evaluate(const Formula& formula, device::Device& device, const Control& control = {});
Evaluation evaluate(const Formula& formula, device::Device& device, const Tuning& tuning, const Control& control = {});

}  // namespace concord::arrays
