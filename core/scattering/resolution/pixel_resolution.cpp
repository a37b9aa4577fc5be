#include "core/scattering/resolution/pixel_resolution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/gauss_rule.hpp"

namespace concord::scattering {
namespace {

constexpr double cut_widths = 3;
constexpr auto ring_counts = std::to_array({1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128});
/// Keeps the memory small, however many pixels there are.
constexpr std::size_t batch_samples = 1 << 18;

/// In widths.
struct Offset {
    double along;
    double across;
    double weight;
};

/// Exact for polynomials below degree 4·rings.
std::vector<Offset> disc_rule(int rings) {
    const GaussRule squares = gauss_rule([](double s) { return std::exp(-s / 2); }, 0, cut_widths * cut_widths, rings);
    const int spokes = 4 * rings;
    const double total = spokes * std::reduce(squares.weight.begin(), squares.weight.end());
    std::vector<Offset> offsets;
    for (int ring = 0; ring < rings; ++ring) {
        const double radius = std::sqrt(squares.x[ring]);
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const double angle = 2 * std::numbers::pi * (spoke + 0.5) / spokes;
            offsets.push_back({radius * std::cos(angle), radius * std::sin(angle), squares.weight[ring] / total});
        }
    }
    return offsets;
}

Columns means_over(const Points& points, std::span<const std::size_t> pixels, const std::vector<Offset>& rule,
                   const PlaneSampler& sampler) {
    const std::size_t size = pixels.size() * rule.size();
    std::array<Column, 3> place{Column(size), Column(size), Column(size)};
    auto& [q, qx, qy] = place;
    std::size_t k = 0;
    for (const std::size_t i : pixels) {
        const bool is_turned = !points.widths_follow_axes && points.q[i] > 0;
        const double cosine = is_turned ? points.qx[i] / points.q[i] : 1;
        const double sine = is_turned ? points.qy[i] / points.q[i] : 0;
        for (const Offset& offset : rule) {
            const double along = points.dq[i] * offset.along;
            const double across = points.dq_across[i] * offset.across;
            qx[k] = points.qx[i] + along * cosine - across * sine;
            qy[k] = points.qy[i] + along * sine + across * cosine;
            q[k] = std::sqrt(qx[k] * qx[k] + qy[k] * qy[k]);
            ++k;
        }
    }
    Columns columns = sampler({q, qx, qy});
    for (Column& column : columns) {
        for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
            double mean = 0;
            for (std::size_t j = 0; j < rule.size(); ++j) mean += rule[j].weight * column[pixel * rule.size() + j];
            column[pixel] = mean;
        }
    }
    return columns;
}

}  // namespace

// Two coarse rules can agree by chance, so the change before the last must have been small too.
Smeared smear_pixels(const Points& points, const PlaneSampler& sampler, const RequiredAccuracy& required,
                     const Control& control) {
    const double tolerance = std::max(5 * required.accuracy, required.noise / 10);
    std::vector<std::size_t> unsettled(points.q.size());
    std::iota(unsettled.begin(), unsettled.end(), 0);
    std::vector<bool> was_near(points.q.size());
    Columns means;
    double affordable = required.sample_limit(points.greatest_q);
    for (const int rings : ring_counts) {
        const std::vector<Offset> rule = disc_rule(rings);
        affordable -= static_cast<double>(unsettled.size() * rule.size());
        if (affordable < 0 && rings > 2) break;
        const std::size_t batch = batch_samples / rule.size();
        std::vector<std::size_t> left;
        for (std::size_t first = 0; first < unsettled.size(); first += batch) {
            const auto pixels = std::span(unsettled).subspan(first, std::min(batch, unsettled.size() - first));
            const Columns found = means_over(points, pixels, rule, sampler);
            if (means.empty()) means.assign(found.size(), Column(points.q.size(), NAN));
            for (std::size_t k = 0; k < pixels.size(); ++k) {
                const std::size_t i = pixels[k];
                const double change = std::abs(found[0][k] - means[0][i]);
                const double allowed = tolerance * std::abs(found[0][k]);
                const bool is_settled = change <= (was_near[i] ? allowed : allowed / 100);
                if (!is_settled && std::isfinite(found[0][k])) left.push_back(i);
                was_near[i] = change <= 300 * allowed;
                for (std::size_t c = 0; c < means.size(); ++c) means[c][i] = found[c][k];
            }
        }
        unsettled = std::move(left);
        if (control.on_progress)
            control.on_progress(1 - static_cast<double>(unsettled.size()) / static_cast<double>(points.q.size()));
        if (unsettled.empty()) break;
    }
    return {std::move(means), unsettled.empty() ? "" : fringes_too_fine};
}

}  // namespace concord::scattering
