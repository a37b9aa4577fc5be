// Random rounding, as in Monte Carlo arithmetic.
#pragma once

#include "core/kernel/ir.hpp"

namespace concord::device {

class Jitter {
public:
    explicit Jitter(std::uint64_t seed) : seed_(seed) {}

    /// The result of instruction `v`, moved by a few units in its last place. As with real rounding, the same
    /// result always moves the same way, so a loop cannot average the error away.
    double apply(const kernel::Instruction& at, kernel::Value v, double result) const;

private:
    std::uint64_t seed_;
};

}  // namespace concord::device
