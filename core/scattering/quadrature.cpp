#include "core/scattering/quadrature.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/base/gauss_legendre.hpp"

namespace concord::scattering {
namespace {

constexpr double order_limit = 1 << 18;
constexpr double direction_limit = 1 << 24;

/// Rounds up to one of eight steps an octave, so that few rules serve all q.
int on_ladder(double order) {
    const auto count = static_cast<unsigned>(std::ceil(order));
    const unsigned step = std::max(std::bit_floor(count) / 8, 1U);
    return static_cast<int>((count + step - 1) / step * step);
}

}  // namespace

// Past degree x the Bessel function j_l(x) falls as exp(-0.94 c^1.5), with c = (l - x)/x^⅓. The factor of 100 is a
// margin for minima of the form factor, where the mean is small beside the integrand.
Quadrature::Quadrature(kernel::Type real, Symmetry symmetry, double accuracy)
    : symmetry_(symmetry), tail_widths_(std::pow(std::log(100 / accuracy) / 0.94, 2.0 / 3)), buffer_(real) {}

double Quadrature::order_for(double phase) const {
    if (!(phase > 0)) return 1;
    // n nodes on a quarter turn are exact below degree 4n.
    return (phase + tail_widths_ * std::cbrt(phase) + 4) / 4;
}

Quadrature::Rule Quadrature::orders_for(double phase, double cross_phase) const {
    const double wanted_polar = order_for(phase);
    const double wanted_azimuth =
        symmetry_ == Symmetry::Axial ? 1 : order_for(cross_phase) * (symmetry_ == Symmetry::None ? 4 : 1);
    double polar = std::min(wanted_polar, order_limit);
    double azimuth = std::min(wanted_azimuth, order_limit);
    if (const double excess = std::sqrt(polar * azimuth / direction_limit); excess > 1) {
        polar /= excess;
        azimuth /= excess;
    }
    return {{0, on_ladder(polar)}, {0, on_ladder(azimuth)}, polar == wanted_polar && azimuth == wanted_azimuth};
}

std::vector<Quadrature::Rule> Quadrature::rules(std::span<const double> q, double diameter, double cross_diameter,
                                                device::Workers& workers) {
    std::vector<Rule> found;
    for (const double value : q) found.push_back(orders_for(value * diameter, value * cross_diameter));
    add_polar_rules(found, workers);
    for (Rule& rule : found) {
        rule.polar = polar_rules_.at(rule.polar.count);
        rule.azimuth = azimuth_rule(rule.azimuth.count);
    }
    return found;
}

// Half the sphere is enough, since the intensity is the same at q and -q.
void Quadrature::add_polar_rules(const std::vector<Rule>& wanted, device::Workers& workers) {
    std::vector<Span> added;
    int end = size();
    for (const Rule& rule : wanted) {
        if (!polar_rules_.try_emplace(rule.polar.count, Span{end, rule.polar.count}).second) continue;
        added.push_back({end, rule.polar.count});
        end += rule.polar.count;
    }
    const bool is_quick = end - size() < 1000;
    nodes_.resize(static_cast<std::size_t>(end) * node_size);
    // Largest first, so that the threads finish together.
    std::sort(added.begin(), added.end(), [](Span a, Span b) { return a.count > b.count; });
    workers.for_ranges(added.size(), is_quick ? added.size() : 1, [&](std::size_t first, std::size_t last) {
        for (const Span rule : std::span(added).subspan(first, last - first)) {
            double* next = &nodes_[static_cast<std::size_t>(rule.begin) * node_size];
            for (const GaussNode& node : half_gauss_legendre(rule.count)) {
                for (const double field : {node.x, node.sine, node.weight}) *next++ = field;
            }
        }
    });
}

// The integrand is periodic, so midpoints converge as fast as any rule can.
Span Quadrature::azimuth_rule(int count) {
    const auto [rule, is_new] = azimuth_rules_.try_emplace(count, Span{size(), count});
    const double step = (symmetry_ == Symmetry::None ? 2 : 0.5) * std::numbers::pi / count;
    for (int i = 0; is_new && i < count; ++i) {
        nodes_.insert(nodes_.end(), {std::cos((i + 0.5) * step), std::sin((i + 0.5) * step), 1.0 / count});
    }
    return rule->second;
}

device::Buffer& Quadrature::nodes() {
    if (buffer_.size() != nodes_.size()) buffer_.assign_reals(nodes_);
    return buffer_;
}

}  // namespace concord::scattering
