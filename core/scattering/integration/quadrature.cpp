#include "core/scattering/integration/quadrature.hpp"

#include <algorithm>
#include <atomic>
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
    : symmetry_(symmetry), tail_widths_(std::pow(std::log(100 / accuracy) / 0.94, 2.0 / 3)), nodes_(real) {}

double Quadrature::order_for(double phase) const {
    if (!(phase > 0)) return 1;
    // n nodes on a quarter turn are exact below degree 4n.
    return (phase + tail_widths_ * std::cbrt(phase) + 4) / 4;
}

Quadrature::Rule Quadrature::orders_for(double q, const ParticleExtent& extent) const {
    const double wanted_polar = order_for(q * extent.diameter);
    const double wanted_azimuth =
        symmetry_ == Symmetry::Axial
            ? 1
            : (order_for(q * extent.cross_diameter) + extent.extra_azimuths) * (symmetry_ == Symmetry::None ? 4 : 1);
    double polar = std::min(wanted_polar, order_limit);
    double azimuth = std::min(wanted_azimuth, order_limit);
    if (const double excess = std::sqrt(polar * azimuth / direction_limit); excess > 1) {
        polar /= excess;
        azimuth /= excess;
    }
    return {{0, on_ladder(polar)}, {0, on_ladder(azimuth)}, polar == wanted_polar && azimuth == wanted_azimuth};
}

std::vector<Quadrature::Rule> Quadrature::rules(std::span<const double> q, const ParticleExtent& extent,
                                                device::Workers& workers) {
    std::vector<NewRule> added;
    const int known = static_cast<int>(nodes_.size()) / node_size;
    int end = known;
    const auto place = [&](int count, bool is_polar) {
        const auto [rule, is_new] = (is_polar ? polar_rules_ : azimuth_rules_).try_emplace(count, Span{end, count});
        if (is_new) {
            added.push_back({rule->second, is_polar});
            end += count;
        }
        return rule->second;
    };
    std::vector<Rule> found;
    for (const double value : q) {
        Rule& rule = found.emplace_back(orders_for(value, extent));
        rule.polar = place(rule.polar.count, true);
        rule.azimuth = place(rule.azimuth.count, false);
    }
    if (added.empty()) return found;

    nodes_.resize(static_cast<std::size_t>(end) * node_size);
    const device::Buffer::Reals nodes = nodes_.write_reals();
    // Each thread takes the largest rule that is left, so that they finish together.
    std::sort(added.begin(), added.end(),
              [](const NewRule& a, const NewRule& b) { return a.span.count > b.span.count; });
    std::atomic<std::size_t> next = 0;
    const bool is_quick = end - known < 1000;
    workers.for_ranges(is_quick ? 1 : workers.count(), 1, [&](std::size_t, std::size_t) {
        for (std::size_t i = next++; i < added.size(); i = next++) fill(added[i], nodes);
    });
    return found;
}

void Quadrature::fill(NewRule rule, device::Buffer::Reals nodes) const {
    std::size_t position = static_cast<std::size_t>(rule.span.begin) * node_size;
    const auto add = [&](double cosine, double sine, double weight) {
        for (const double field : {cosine, sine, weight}) nodes.set(position++, field);
    };
    const int count = rule.span.count;
    if (rule.is_polar) {
        // Half the sphere is enough, since the intensity is the same at q and -q.
        for (const GaussNode& node : half_gauss_legendre(count)) add(node.x, node.sine, node.weight);
        return;
    }
    // The integrand is periodic, so midpoints converge as fast as any rule can.
    const double step = (symmetry_ == Symmetry::None ? 2 : 0.5) * std::numbers::pi / count;
    for (int i = 0; i < count; ++i) add(std::cos((i + 0.5) * step), std::sin((i + 0.5) * step), 1.0 / count);
}

}  // namespace concord::scattering
