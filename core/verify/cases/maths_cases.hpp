// The part `maths`: what every kernel is made of.
#pragma once

#include "core/verify/cases/case.hpp"

namespace concord::verify {

/// Each function and arithmetic operation, over its range.
Batch function_cases(std::uint32_t seed);

/// Copies, integers, atomics, and launches of many sizes.
Batch memory_cases(std::uint32_t seed);

}  // namespace concord::verify
