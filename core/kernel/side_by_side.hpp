// One fragment on several sets of inputs.
#pragma once

#include "core/kernel/builder.hpp"

namespace concord::kernel {

/// As `builder.copy` for each set of inputs, but the copies share their loops and branches, and every value that is
/// the same in all. If the sets would take different paths, each gets a whole copy.
std::vector<Terms> copy_side_by_side(Builder& builder, const Kernel& fragment, std::span<const Terms> inputs);

}  // namespace concord::kernel
