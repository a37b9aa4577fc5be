// Gauss rules for any smooth, positive weight.
#pragma once

#include <functional>
#include <vector>

namespace concord {

struct GaussRule {
    std::vector<double> x;
    /// They sum to the weight's integral.
    std::vector<double> weight;
};

GaussRule gauss_rule(const std::function<double(double)>& weight, double from, double to, int count);

}  // namespace concord
