#include "core/kernel/passes.hpp"

namespace concord::kernel {

Kernel optimize(const Kernel& kernel, Expansion expansion) {
    const auto tidy = [](const Kernel& untidy) { return remove_dead_code(simplify(untidy)); };
    // Functions move as single instructions, and only then grow into their polynomials.
    const Kernel hoisted = tidy(hoist(tidy(differentiate(remove_dead_code(kernel)))));
    return tidy(hoist(expand_functions(hoisted, expansion)));
}

}  // namespace concord::kernel
