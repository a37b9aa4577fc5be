#include "core/scattering/resolution/sesans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

#include "core/base/gauss_rule.hpp"

namespace concord::scattering {
namespace {

using Complex = std::complex<double>;

/// The range of q in 1/Å, as powers of 2: from far below the reach of any instrument to below the size of an atom.
constexpr int first_octave = -30;
constexpr int last_octave = 3;
constexpr int probes_per_octave = 16;
/// An octave is tried only if the work allows this many values in it.
constexpr double least_affordable_samples = 1e4;
/// Of the smallest |P|: what the octaves that are left out may hold.
constexpr double tail_share = 1e-4;
/// In radians of qz. One Gauss rule spans the first; beyond the second, the path of steepest descent is cheaper.
constexpr double rule_phase = 16;
constexpr double descent_phase = 64;

/// Adds `sign` times the integral of H₀(qz) q/2π times each polynomial, up the imaginary axis from `from`. There the
/// Hankel function decays instead of oscillating, so the cost does not depend on z.
void add_descent(Interval panel, double from, double z, double sign, Series& moments) {
    static const GaussRule laguerre = gauss_rule([](double p) { return std::exp(-p); }, 0, 160, panel_order / 2 + 2);
    constexpr Complex i{0, 1};
    const Complex front = sign * i / z * std::polar(1.0, from * z - std::numbers::pi / 4) / (2 * std::numbers::pi);
    for (std::size_t j = 0; j < laguerre.x.size(); ++j) {
        const Complex q{from, laguerre.x[j] / z};
        const Complex u = -i / (8.0 * q * z);
        const Complex hankel = std::sqrt(2.0 / (std::numbers::pi * q * z)) * (1.0 + u * (1.0 + u * (4.5 + 37.5 * u)));
        const Complex t = (q - panel.middle()) * (2 / panel.width());
        Complex current = front * laguerre.weight[j] * hankel * q;
        Complex previous = t * current;
        for (double& moment : moments) {
            moment += current.real();
            previous = std::exchange(current, 2.0 * t * current - previous);
        }
    }
}

}  // namespace

Series Sesans::weigh(Interval panel, Interval overlap, double z) {
    const double phase = overlap.width() * z;
    const bool is_direct = phase <= descent_phase;
    const int pieces = is_direct ? 1 + static_cast<int>(phase / rule_phase) : 1;
    Series moments{};
    for (int piece = 0; piece < pieces; ++piece) {
        const double step = overlap.width() / pieces;
        Nodes nodes({overlap.low + piece * step, overlap.low + (piece + 1) * step});
        for (int j = 0; j < Nodes::count; ++j) {
            const double x = nodes.x[j] * z;
            const double contrast = !is_direct ? -1 : (x < 1e-3 ? -x * x / 4 : j0(x) - 1);
            nodes.weight[j] *= contrast * nodes.x[j] / (2 * std::numbers::pi);
        }
        add_moments(panel, nodes, moments);
    }
    if (!is_direct && std::isfinite(z)) {
        add_descent(panel, overlap.low, z, 1, moments);
        add_descent(panel, overlap.high, z, -1, moments);
    }
    return moments;
}

Smearing::Row Sesans::row(std::size_t point) const {
    const double edge = accepted_q_.empty() ? HUGE_VAL : accepted_q_[point];
    Row entries;
    add_entries(entries, {0, edge}, [&](Interval panel, Interval overlap) { return weigh(panel, overlap, z_[point]); });
    add_entries(entries, {edge, HUGE_VAL},
                [](Interval panel, Interval overlap) { return weigh(panel, overlap, HUGE_VAL); });
    return entries;
}

// Every octave is probed before any is left out, since small particles beside large ones make I q² rise again.
bool Sesans::choose_range(const Sampler& sampler, const RequiredAccuracy& required) {
    std::vector<double> q;
    for (int octave = first_octave; octave <= last_octave; ++octave) {
        if (!q.empty() && required.sample_limit(std::ldexp(2, octave)) < least_affordable_samples) break;
        for (int i = 0; i < probes_per_octave; ++i) q.push_back(std::exp2(octave + (i + 0.5) / probes_per_octave));
    }
    const Column probed = sampler(q)[0];
    double shortest = HUGE_VAL;
    for (const double z : z_) shortest = z > 0 ? std::min(shortest, z) : shortest;
    std::vector<double> shares(q.size() / probes_per_octave);
    double total = 0;
    for (std::size_t i = 0; i < q.size(); ++i) {
        const double share = std::abs(probed[i]) * q[i] * q[i] * std::min(std::pow(q[i] * shortest, 2) / 4, 1.0);
        shares[i / probes_per_octave] += share;
        total += share;
    }
    const double allowed = std::max(tail_share, required.accuracy / 2) * total;
    // Porod's law leaves a third of the last octave's share beyond it.
    const bool has_died = !(shares.back() / 3 > 5 * allowed);
    for (double tail = shares.back(); shares.size() > 1 && tail <= allowed; tail += shares.back()) shares.pop_back();

    start.clear();
    for (int half = 0; half < 2 * std::ssize(shares); ++half)
        start.push_back({std::exp2(first_octave + half / 2.0), std::exp2(first_octave + (half + 1) / 2.0)});
    return has_died;
}

Smeared Sesans::apply(const Sampler& sampler, const RequiredAccuracy& required, device::Workers& workers,
                      const Control& control) {
    const bool has_died = choose_range(sampler, required);
    RequiredAccuracy looser = required;
    looser.accuracy = std::max(required.accuracy, tail_share);
    Smeared smeared = Smearing::apply(sampler, looser, workers, control);
    if (!has_died) {
        smeared.shortfall = fmt::format(
            "the SESANS integral has not converged at q = {:.3g}, where it stops: the model's I(q) falls too slowly, "
            "so P depends on that limit",
            start.back().high);
    }
    return smeared;
}

}  // namespace concord::scattering
