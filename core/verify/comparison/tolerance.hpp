// Whether a device's numbers differ from the reference's by more than rounding can explain.
//
// A value within the least tolerance passes at once. Any other is computed again with random rounding, and may be off
// by a multiple of how far that moves it. So the tolerance is wide only at the values that are ill-conditioned.
#pragma once

#include <span>

#include "core/verify/row.hpp"

namespace concord::verify {

inline double least_tolerance(device::Precision precision) {
    return precision == device::Precision::Single ? 1e-4 : 1e-10;
}

struct Pair {
    double found;
    double expected;
    /// What the error is relative to.
    double scale;
    /// A point of a curve, and not a slope or a moment.
    bool is_intensity = true;
};

/// 0 where the reference has no finite value, and infinite where only the device has none.
double error_of(const Pair& pair, device::Precision precision);

/// A slope is as good as it needs to be when its error over the parameter's whole value is small beside the curve.
inline double scale_of_slope(double slope, double value, double parameter) {
    return std::max(std::abs(slope), std::abs(value / (parameter == 0 ? 1 : parameter)));
}

struct Agreement {
    bool holds = true;
    /// The pair that failed, or came nearest to it.
    std::size_t worst = 0;
    double error = 0;
    double tolerance = 0;

    /// How many intensities there were, and how many of those rounding alone put off by 0.1% or more.
    std::size_t intensities = 0;
    std::size_t coarse = 0;
    /// Rounding alone makes a value infinite or NaN.
    bool overflows = false;

    /// More than the odd minimum is lost to rounding.
    bool is_too_coarse() const {
        return overflows || (10 * coarse > intensities && coarse >= std::min<std::size_t>(intensities, 3));
    }
};

struct ComparisonRules {
    device::Precision precision;
    /// Computes the pairs at these positions on a jittered device with this seed.
    std::function<std::vector<double>(int seed, std::span<const std::size_t> positions)> jittered;
    /// Those that are left when time is up, which are the least wrong, pass.
    std::function<bool()> is_out_of_time = [] { return false; };
    double least = least_tolerance(precision);
};

Agreement compare(std::span<const Pair> pairs, const ComparisonRules& rules);

/// "gives 1.2 where the CPU gives 1.3"
std::string describe(const Pair& pair, std::string_view source = "the CPU gives");

}  // namespace concord::verify
