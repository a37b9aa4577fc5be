// The operations of the IR by the names that the language's table gives them.
#pragma once

#include <cmath>
#include <optional>

#include "core/kernel/ir.hpp"

namespace concord::kernel {

/// Nothing for a name that is not one operation.
std::optional<Op> operation_named(std::string_view name);

/// Multiplies out a small whole power, which is faster and more exact than pow. Nothing for any other.
template <typename Real>
std::optional<Real> whole_power(Real base, double exponent, Real one) {
    if (exponent != std::floor(exponent) || std::abs(exponent) > 32) return std::nullopt;
    Real product = one;
    for (auto rest = static_cast<unsigned>(std::abs(exponent)); rest != 0; rest /= 2, base = base * base) {
        if (rest % 2 == 1) product = product * base;
    }
    return exponent < 0 ? one / product : product;
}

}  // namespace concord::kernel
