// The variable is t, in widths from the centre: for a lognormal or Schulz distribution, of the size's logarithm.
// Points are evenly spread in s(t), which rises by one for each point that the weight and the fringes need. Where the
// weight fades at both ends, midpoints in s converge exponentially. A piece that ends abruptly takes Gauss's points.
#include "core/scattering/integration/whole_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/gauss_legendre.hpp"

namespace concord::scattering {
namespace {

using std::numbers::pi;

/// The logarithm of the weight falls by this much to each end.
constexpr double fall = 13;
constexpr double degree = pi / 180;

/// The root on the side of `y` of e^y - 1 - y = drop.
double schulz_end(double drop, double side) {
    double y = side > 0 ? std::log1p(drop + std::sqrt(2 * drop)) : -drop - std::sqrt(2 * drop);
    for (int turn = 0; turn < 8; ++turn) y -= (std::expm1(y) - y - drop) / std::expm1(y);
    return y;
}

/// One of eight steps an octave, so that a fit seldom sees the rule change.
int rounded_up(double count) {
    const double step = std::max(std::exp2(std::floor(std::log2(count)) - 3), 2.0);
    return static_cast<int>(std::ceil(count / step) * step);
}

/// A distribution of origin + unit · offset(t).
struct Spread {
    Shape shape;
    double width;
    double origin;
    double unit;
    /// Of the offset.
    double min;
    double max;
    bool is_tilt = false;

    bool is_logarithmic() const { return shape == Shape::Lognormal || shape == Shape::Schulz; }
    double offset(double t) const { return is_logarithmic() ? std::expm1(width * t) : width * t; }
    double offset_slope(double t) const { return width * (is_logarithmic() ? std::exp(width * t) : 1); }
    double t_of(double offset) const {
        return (is_logarithmic() ? std::log1p(std::max(offset, -1.0)) : offset) / width;
    }

    double weight(double t) const {
        const double tilt = is_tilt ? std::abs(std::cos(width * t * degree)) : 1;
        switch (shape) {
            case Shape::Gaussian:
            case Shape::Lognormal: return tilt * std::exp(-t * t / 2);
            case Shape::Schulz: return std::exp((width * t - offset(t)) / (width * width));
            case Shape::Boltzmann: return tilt * std::exp(-std::abs(t));
            default: return tilt;
        }
    }

    /// Beyond these, neither the weight counts, nor its product with a power of the size.
    std::pair<double, double> ends(double power) const {
        const double reach = std::sqrt(2 * fall);
        const double square = width * width;
        switch (shape) {
            case Shape::Gaussian: return {-reach, reach + 2 * power * width / (1 + std::sqrt(1 + 4 * power * square))};
            case Shape::Lognormal: return {-reach, reach + power * width};
            case Shape::Schulz:
                return {schulz_end(fall * square, -1) / width,
                        (std::log1p(power * square) + schulz_end(fall * square / (1 + power * square), 1)) / width};
            case Shape::Boltzmann: return {-fall - 4, fall + 4 + power * std::min(std::log1p(20 * width), 2.0)};
            case Shape::Uniform: return {-1, 1};
            default: return {-std::numbers::sqrt3, std::numbers::sqrt3};
        }
    }
};

class WholeRule {
public:
    WholeRule(const Spread& spread, const Integrand& integrand) : integrand_(integrand) {
        const double for_weight = spread.shape == Shape::Schulz ? 7 + 5 * spread.width : 6.2;
        for_weight_ = (spread.shape == Shape::Boltzmann ? 2.5 : for_weight) / (2 * pi);
        for_fringes_ = std::abs(integrand.frequency * spread.unit) / (2 * pi);
        const auto [low, high] = spread.ends(integrand.power);
        const std::vector<double> edges = edges_of(spread);
        is_smooth_ = edges.size() == 2 && edges[0] == low && edges[1] == high && spread.shape != Shape::Uniform &&
                     spread.shape != Shape::Rectangle;
        for (std::size_t k = 1; k < edges.size(); ++k) {
            const double needed = s_of(spread, edges[k]) - s_of(spread, edges[k - 1]);
            const double count = is_smooth_ ? needed : needed * pi / 2 + 2 * std::cbrt(needed) + 2;
            counts_.push_back(rounded_up(std::fmin(count * integrand.refinement, whole_point_limit)));
        }
    }

    /// For a spread like the one that it was made for. Empty if that has other pieces.
    std::vector<DistributionPoint> points(const Spread& spread) const {
        const std::vector<double> edges = edges_of(spread);
        std::vector<DistributionPoint> all;
        for (std::size_t k = 0; edges.size() == counts_.size() + 1 && k < counts_.size(); ++k)
            add_piece(all, spread, edges[k], edges[k + 1], counts_[k]);
        double total = 0;
        for (const DistributionPoint& point : all) total += point.weight;
        for (DistributionPoint& point : all) point.weight /= total;
        return all;
    }

private:
    /// The ends, and the kinks between them.
    std::vector<double> edges_of(const Spread& spread) const {
        const auto [least, greatest] = spread.ends(integrand_.power);
        const double low = std::max(least, spread.t_of(spread.min));
        const double high = std::min(greatest, spread.t_of(spread.max));
        if (!(low < high)) return {};
        std::vector<double> edges{low};
        for (const double kink : {-270.0, -90.0, 0.0, 90.0, 270.0}) {
            const double t = kink / spread.width;
            if ((kink == 0 ? spread.shape == Shape::Boltzmann : spread.is_tilt) && t > low && t < high)
                edges.push_back(t);
        }
        edges.push_back(high);
        return edges;
    }

    double s_of(const Spread& spread, double t) const { return for_weight_ * t + for_fringes_ * spread.offset(t); }
    double s_slope(const Spread& spread, double t) const { return for_weight_ + for_fringes_ * spread.offset_slope(t); }

    void add_piece(std::vector<DistributionPoint>& all, const Spread& spread, double low, double high,
                   int count) const {
        const UnitRule gauss = is_smooth_ ? UnitRule{} : unit_gauss_legendre(count / 2);
        const double first = s_of(spread, low);
        const double length = s_of(spread, high) - first;
        const std::size_t begin = all.size();
        all.resize(begin + count);
        // s is convex, so Newton's method is safe from above.
        double t = high;
        for (int i = count; i-- > 0;) {
            const double s = first + length * (is_smooth_ ? (i + 0.5) / count : gauss.x[i]);
            for (double step = 1; step > 1e-8; t -= step) step = (s_of(spread, t) - s) / s_slope(spread, t);
            const double share = length * (is_smooth_ ? 1.0 / count : gauss.weight[i]) / s_slope(spread, t);
            const double offset = spread.offset(t);
            all[begin + i] = {spread.origin + spread.unit * offset, spread.weight(t) * share,
                              spread.origin == 0 ? 0 : 1 + offset, 0, 0};
        }
    }

    const Integrand& integrand_;
    /// Points for each unit of t, and of the offset.
    double for_weight_;
    double for_fringes_;
    bool is_smooth_;
    std::vector<int> counts_;
};

std::vector<DistributionPoint> whole_points(const Spread& spread, const Integrand& integrand) {
    const WholeRule rule(spread, integrand);
    std::vector<DistributionPoint> points = rule.points(spread);
    if (!integrand.wants_slope_by_width) return points;
    // The ends and all the points move with the width, so the rule itself is differenced.
    double span = 0;
    const auto shifted = [&](double part) {
        Spread other = spread;
        other.width *= 1 + part;
        std::vector<DistributionPoint> found = rule.points(other);
        span += found.empty() ? 0 : std::abs(other.width - spread.width);
        return found.empty() ? points : found;
    };
    const std::vector<DistributionPoint> narrower = shifted(-1e-4);
    const std::vector<DistributionPoint> wider = shifted(1e-4);
    for (std::size_t i = 0; span > 0 && i < points.size(); ++i) {
        points[i].value_by_width = (wider[i].value - narrower[i].value) / span;
        points[i].weight_by_width = (wider[i].weight - narrower[i].weight) / span;
    }
    return points;
}

}  // namespace

std::vector<DistributionPoint> sample_whole(const Distribution& distribution, double min, double max,
                                            const Integrand& integrand) {
    const double centre = distribution.centre;
    if (centre == 0 || distribution.width < 1e-7) return {{centre, 1, 1, 0, 0}};
    const auto [low, high] = std::minmax({min / centre - 1, max / centre - 1});
    return whole_points({distribution.shape, distribution.width, centre, centre, low, high}, integrand);
}

std::vector<DistributionPoint> sample_whole_turns(const Distribution& distribution, double min, double max,
                                                  bool is_tilt, const Integrand& integrand) {
    if (distribution.width == 0) return {{0, 1, 0, 0, 0}};
    Integrand bounded = integrand;
    bounded.power = 0;
    return whole_points({distribution.shape, distribution.width, 0, 1, min, max, is_tilt}, bounded);
}

}  // namespace concord::scattering
