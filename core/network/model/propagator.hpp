// The exact solution of x' = A x + b over a time h, which is x + E x + S b.
#pragma once

#include "core/network/model/graph.hpp"

namespace concord::network {

/// Row by row.
using Matrix = std::vector<Exprs>;

struct Propagator {
    /// E = exp(A h) - 1
    Matrix change;
    /// S = ∫ exp(A s) ds, from 0 to h
    Matrix integral;
};

/// It divides by no difference of rates, so equal time constants and singular matrices need no case of their own.
Propagator propagator_of(const Matrix& rates, Expr time);

/// Whether each eigenvalue is real and not 0. Where the entries are formulas, only 0 is looked for.
bool has_plain_decays(const Matrix& rates);

}  // namespace concord::network
