#include "core/scattering/integration/orientation_check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace concord::scattering {
namespace {

/// Of one probe.
constexpr double probe_direction_limit = 1 << 22;
constexpr int doubling_limit = 24;

double directions_in(const Quadrature::Rule& rule) {
    return static_cast<double>(rule.polar.count) * rule.azimuth.count;
}

/// For about `factor` times as many polar nodes, and `across` times as many azimuths.
ParticleExtent widened(ParticleExtent extent, double factor, double across, double q) {
    const double least = 16 / q;
    extent.diameter = std::max(extent.diameter, 0.0) * factor + (factor - 1) * least;
    extent.cross_diameter = std::max(extent.cross_diameter, 0.0) * across + (across - 1) * least;
    extent.extra_azimuths *= across;
    return extent;
}

}  // namespace

double relative_difference(std::span<const double> a, std::span<const double> b) {
    double greatest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double near = std::min(std::abs(b[i == 0 ? i : i - 1]), std::abs(b[std::min(i + 1, b.size() - 1)]));
        // What is not a number is reported with the curve.
        greatest = std::fmax(greatest, std::abs(a[i] - b[i]) / std::max(std::abs(b[i]), 0.01 * near));
    }
    return greatest;
}

CheckedExtent check_extent(const ParticleExtent& stated, const OrientationProbe& probe) {
    const double q = probe.greatest_q;
    const auto tolerance = [&](const ParticleExtent& extent) {
        const double rounding = (probe.is_single ? 1e-7 : 1e-15) * (200 + 4 * q * extent.diameter);
        return std::max({probe.accuracy / 4, rounding, 1e-11});
    };
    const auto is_affordable = [&](const ParticleExtent& extent) {
        const Quadrature::Rule rule = probe.quadrature.orders_for(q, extent);
        return rule.converged && directions_in(rule) <= probe_direction_limit;
    };
    const ParticleExtent finer = widened(stated, 1.15, 1.15, q);
    if (!is_affordable(finer)) return {stated};
    const auto first = probe.averages({stated, finer});
    double error = relative_difference(first[0], first[1]);
    if (error <= tolerance(stated)) return {stated};

    const double rounding_limit = probe.is_single ? 3e-3 : 1e-8;
    ParticleExtent extent = stated;
    for (int doubling = 0; doubling < doubling_limit && is_affordable(widened(extent, 2, 1, q)); ++doubling) {
        const auto found = probe.averages({extent, widened(extent, 2, 1, q), widened(extent, 1, 2, q)});
        const double polar = relative_difference(found[0], found[1]);
        const double azimuth = relative_difference(found[0], found[2]);
        const double earlier = std::exchange(error, std::max(polar, azimuth));
        const double allowed = tolerance(extent);
        if (error <= allowed) return {extent, doubling > 0};
        // A small difference that more directions do not lessen is rounding.
        if (doubling > 0 && error < rounding_limit && error > earlier / 2) return {extent, true};
        const double worth = std::max(allowed, error / 100);
        extent = widened(extent, polar > worth ? 2 : 1, azimuth > worth ? 2 : 1, q);
    }
    return {extent, true, error};
}

}  // namespace concord::scattering
