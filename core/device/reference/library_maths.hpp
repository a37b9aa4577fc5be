#pragma once

#include "core/kernel/ir.hpp"

namespace concord::device {

/// A function of the IR from the system's maths library, sharing no approximation with the compiled devices.
double library_function(kernel::Op op, double x, double y);

}  // namespace concord::device
