// The values at which an integral has been checked, so that a fit need not check it at each step.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace concord::scattering {

class CheckedRange {
public:
    /// Whether any value is more than a quarter beyond those checked so far. If so, they all count as checked now.
    bool extend_to(std::span<const double> values) {
        bool is_new = ranges_.size() != values.size();
        if (is_new) ranges_.assign(values.size(), {HUGE_VAL, -HUGE_VAL});
        for (std::size_t k = 0; k < values.size(); ++k)
            is_new = is_new || values[k] < ranges_[k].first || values[k] > ranges_[k].second;
        for (std::size_t k = 0; is_new && k < values.size(); ++k) {
            const double margin = std::abs(values[k]) / 4;
            ranges_[k] = {std::min(ranges_[k].first, values[k] - margin),
                          std::max(ranges_[k].second, values[k] + margin)};
        }
        return is_new;
    }

    void clear() { ranges_.clear(); }

private:
    std::vector<std::pair<double, double>> ranges_;
};

}  // namespace concord::scattering
