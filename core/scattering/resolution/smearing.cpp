#include "core/scattering/resolution/smearing.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/gauss_legendre.hpp"

namespace concord::scattering {
namespace {

constexpr double extra_panel_limit = 1 << 15;
/// Past this many points times panels the matrix is not kept, so that memory stays small.
constexpr std::size_t stored_matrix_limit = 1 << 19;

}  // namespace

Smearing::Nodes::Nodes(Interval interval) {
    static const UnitRule rule = unit_gauss_legendre(count / 2);
    for (int j = 0; j < count; ++j) {
        x[j] = interval.low + interval.width() * rule.x[j];
        weight[j] = interval.width() * rule.weight[j];
    }
}

void Smearing::add_moments(Interval panel, const Nodes& nodes, Series& moments) {
    std::array<double, Nodes::count> t{};
    std::array<double, Nodes::count> previous{};
    std::array<double, Nodes::count> current = nodes.weight;
    for (int j = 0; j < Nodes::count; ++j) {
        t[j] = (nodes.x[j] - panel.middle()) * (2 / panel.width());
        previous[j] = t[j] * current[j];  // T₋₁ = T₁ starts the recurrence
    }
    for (double& moment : moments) {
        moment += std::reduce(current.begin(), current.end());
        for (int j = 0; j < Nodes::count; ++j)
            previous[j] = std::exchange(current[j], 2 * t[j] * current[j] - previous[j]);
    }
}

void Smearing::add_entries(Row& row, Interval range, const std::function<Series(Interval, Interval)>& weigh) const {
    auto panel =
        std::partition_point(panels_.begin(), panels_.end(), [&](const Interval& p) { return p.high <= range.low; });
    for (; panel != panels_.end() && panel->low < range.high; ++panel) {
        const Interval overlap{std::max(panel->low, range.low), std::min(panel->high, range.high)};
        row.push_back({static_cast<std::size_t>(panel - panels_.begin()), weigh(*panel, overlap)});
    }
}

void Smearing::normalise(Row& row) {
    double total = 0;
    for (const Entry& entry : row) total += entry.weights[0];
    for (Entry& entry : row) {
        for (double& weight : entry.weights) weight *= 1 / total;
    }
}

void Smearing::leave_sharp(std::size_t point, double q) {
    sharp_points_.push_back(point);
    sharp_q_.push_back(q);
}

Smeared Smearing::apply(const Sampler& sampler, const RequiredAccuracy& required, device::Workers& workers,
                        const Control& control) {
    // Starting afresh each time keeps a result independent of what was computed before it.
    const auto extra_panels = static_cast<std::size_t>(
        std::min(extra_panel_limit, required.sample_limit(start.empty() ? 0 : start.back().high) / (2 * panel_order)));
    const PanelFit fit =
        fit_panels(start, sampler, {required.accuracy, 1e-3, required.noise, start.size() + extra_panels});
    std::vector<Interval> intervals;
    intervals.reserve(fit.panels.size());
    for (const Panel& panel : fit.panels) intervals.push_back(panel.interval);
    if (intervals != panels_) {
        panels_ = std::move(intervals);
        rows_.assign(points_ * panels_.size() <= stored_matrix_limit ? points_ : 0, {});
    }

    const Columns sharp = sampler(sharp_q_);
    Columns smeared(sharp.size(), Column(points_, 0));
    workers.for_ranges(points_, panels_.size() > 1000 ? 1 : 512, [&](std::size_t begin, std::size_t end) {
        Row scratch;
        for (std::size_t point = begin; point < end; ++point) {
            control.throw_if_stopped();
            Row& entries = rows_.empty() ? scratch : rows_[point];
            if (rows_.empty() || entries.empty()) entries = row(point);
            for (const Entry& entry : entries) {
                for (std::size_t c = 0; c < smeared.size(); ++c) {
                    smeared[c][point] += std::transform_reduce(entry.weights.begin(), entry.weights.end(),
                                                               fit.panels[entry.panel].series[c].begin(), 0.0);
                }
            }
        }
    });
    for (std::size_t c = 0; c < smeared.size(); ++c) {
        for (std::size_t i = 0; i < sharp_points_.size(); ++i) smeared[c][sharp_points_[i]] = sharp[c][i];
    }
    return {std::move(smeared), fit.converged ? "" : fringes_too_fine};
}

}  // namespace concord::scattering
