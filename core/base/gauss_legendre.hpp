// Gauss-Legendre rules of any order, in time proportional to the order.
#pragma once

#include <vector>

namespace concord {

struct GaussNode {
    double x;
    /// sqrt(1 - x²), accurate near x = 1 too.
    double sine;
    double weight;
};

/// The `count` positive nodes of the rule with 2·count points, ascending. The weights sum to 1.
std::vector<GaussNode> half_gauss_legendre(int count);

/// The rule with 2·half_count points, moved to [0, 1]. The weights sum to 1.
struct UnitRule {
    std::vector<double> x;
    std::vector<double> weight;
};
UnitRule unit_gauss_legendre(int half_count);

}  // namespace concord
