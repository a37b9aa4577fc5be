// The running total of a scan or a reduction, in a kernel.
#pragma once

#include "core/arrays/formula.hpp"
#include "core/kernel/builder.hpp"

namespace concord::arrays {

struct Accumulator {
    Combine combine = Combine::Sum;
    Type type = Type::Void;
    /// The total is two float32, a value and what rounding took from it, packed in an Int64.
    bool is_pair = false;

    /// Sums and products of float32 run in float64, or in a pair where there is none, so that they do not drift.
    static Accumulator of(Combine combine, Type result, bool has_double);

    /// A product of reals that is regrouped can overflow where the running one is 0, and give NaN.
    bool needs_order() const { return combine == Combine::Product && (is_pair || is_real(type)); }

    kernel::Term identity(kernel::Builder& builder) const;
    /// Takes an element, or a total, which it leaves as it is.
    kernel::Term widened(kernel::Term element) const;
    kernel::Term narrowed(kernel::Term total, Type to) const;
    kernel::Term combined(kernel::Term earlier, kernel::Term later) const;

    auto operator<=>(const Accumulator&) const = default;
};

}  // namespace concord::arrays
