#pragma once

#include <string>

#include "core/kernel/ir.hpp"

namespace concord::gpu {

/// An optimised kernel as OpenCL C 1.2. Its function `run` takes the buffers and then the number of work items;
/// items past that number do nothing, so a launch may use any work-group size.
std::string print_source(const kernel::Kernel& kernel);

}  // namespace concord::gpu
