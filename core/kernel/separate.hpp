// Finds the factors of an integrand that can be summed apart, so that n × m points cost n + m.
#pragma once

#include <span>

#include "core/kernel/ir.hpp"

namespace concord::kernel {

/// One bit for each variable of summation.
using VariableSet = std::uint64_t;

struct Factor {
    Value value;
    bool divides;
    VariableSet variables;
};

struct Product {
    bool negative = false;
    std::vector<Factor> factors;
};

/// A value as a sum of products. Each factor depends on the variables of at most one group.
struct Separation {
    /// Disjoint, and together all the variables.
    std::vector<VariableSet> groups;
    std::vector<Product> products;
};

/// The variables that each value depends on. `variables[i]` is the Input that variable i is.
std::vector<VariableSet> dependence(const Kernel& fragment, std::span<const int> variables);

/// Gives the finest groups that need at most `product_limit` products.
Separation separate(const Kernel& fragment, Value root, std::span<const int> variables, std::size_t product_limit);

}  // namespace concord::kernel
