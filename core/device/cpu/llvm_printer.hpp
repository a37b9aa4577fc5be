#pragma once

#include <string>

#include "core/kernel/ir.hpp"

namespace concord::device {

/// An optimised kernel as LLVM's IR text: one KernelFunction named `kernel`, in which a block is a vector.
std::string print_llvm(const kernel::Kernel& kernel, int vector_bits);

}  // namespace concord::device
