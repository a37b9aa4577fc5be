#include "core/scattering/integration/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace concord::scattering {
namespace {

/// The logarithm of a weight, up to a constant, and its derivative by the width.
struct LogWeight {
    double value = 0;
    double by_width = 0;
};

/// At `t` widths from the centre, where the size is `ratio` times the centre.
LogWeight log_weight(Shape shape, double t, double ratio, double width) {
    const double log_ratio = ratio > 0.5 ? std::log1p(width * t) : std::log(ratio);
    switch (shape) {
        case Shape::Gaussian: return {-t * t / 2};
        case Shape::Boltzmann: return {-std::abs(t)};
        case Shape::Lognormal: {
            const double z = log_ratio / width;
            return {-z * z / 2 - log_ratio, -z * (t / ratio - z) / width - t / ratio};
        }
        case Shape::Schulz: {
            const double exponent = (log_ratio - width * t) / (width * width);
            return {exponent - log_ratio, -(2 * exponent + t * t / ratio) / width - t / ratio};
        }
        default: return {};
    }
}

double offset_of(int point, int count, double reach) {
    return point + 1 == count ? reach : point * (2 * reach / (count - 1)) - reach;
}

/// From the logarithms of weights, and their slopes.
void normalise(std::vector<DistributionPoint>& points) {
    double largest = -HUGE_VAL;
    for (const DistributionPoint& point : points) largest = std::max(largest, point.weight);
    double total = 0;
    double mean_slope = 0;
    for (DistributionPoint& point : points) {
        point.weight = std::exp(point.weight - largest);
        total += point.weight;
        mean_slope += point.weight * point.weight_by_width;
    }
    for (DistributionPoint& point : points) {
        point.weight /= total;
        point.weight_by_width = point.weight * (point.weight_by_width - mean_slope / total);
    }
}

}  // namespace

std::vector<std::string> shape_names() {
    return {"gaussian", "lognormal", "schulz", "uniform", "rectangle", "boltzmann"};
}

std::vector<DistributionPoint> sample(const Distribution& distribution, double min, double max) {
    const auto [shape, centre, width, count, given_reach] = distribution;
    const double sigma = width * centre;
    if (sigma == 0 || width < 1e-12 || count < 2) return {{centre, 1, 1, 0, 0}};
    if (shape == Shape::Lognormal || shape == Shape::Schulz) min = std::max(min, 1e-8);

    const double reach = (shape == Shape::Uniform ? 1 : given_reach) * sigma;
    std::vector<DistributionPoint> points;
    for (int i = 0; i < count; ++i) {
        const double offset = offset_of(i, count, reach);
        const double value = centre + offset;
        if (value < min || value > max) continue;
        if (shape == Shape::Rectangle && std::abs(value - centre) > std::numbers::sqrt3 * std::abs(sigma)) continue;
        const LogWeight log = log_weight(shape, offset / sigma, value / centre, width);
        points.push_back({value, log.value, value / centre, offset / width, log.by_width});
    }

    normalise(points);
    return points;
}

std::vector<DistributionPoint> sample_turns(const Distribution& distribution, double min, double max, bool is_tilt) {
    const auto [shape, centre, width, count, given_reach] = distribution;
    if (width == 0 || count < 2) return {{0, 1, 0, 0, 0}};
    constexpr double degree = std::numbers::pi / 180;
    std::vector<DistributionPoint> points;
    for (int i = 0; i < count; ++i) {
        const double turn = offset_of(i, count, (shape == Shape::Uniform ? 1 : given_reach) * width);
        const double t = turn / width;
        if (turn < min || turn > max || (shape == Shape::Rectangle && std::abs(t) > std::numbers::sqrt3)) continue;
        const double tilt = is_tilt ? turn * degree : 0;
        points.push_back({turn, log_weight(shape, t, 1, 0).value + std::log(std::abs(std::cos(tilt))), 0, t,
                          -std::tan(tilt) * t * degree});
    }
    normalise(points);
    return points;
}

}  // namespace concord::scattering
