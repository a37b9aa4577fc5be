#include "core/scattering/pinhole.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/gauss_legendre.hpp"

namespace concord::scattering {
namespace {

constexpr double widths_below = 2.5;
constexpr double widths_above = 3;
constexpr double least_q_fraction = 0.02;
constexpr double extra_panel_limit = 1 << 15;
/// Past this many points times panels the matrix is not kept, so that memory stays small.
constexpr std::size_t stored_matrix_limit = 1 << 19;
constexpr int gauss_points = 20;

Series gaussian_moments(Interval panel, Interval overlap, double centre, double width) {
    static const UnitRule rule = unit_gauss_legendre(gauss_points / 2);
    std::array<double, gauss_points> t{};
    std::array<double, gauss_points> previous{};
    std::array<double, gauss_points> current{};
    for (int j = 0; j < gauss_points; ++j) {
        const double q = overlap.low + overlap.width() * rule.x[j];
        const double z = (q - centre) / width;
        t[j] = (q - panel.middle()) * (2 / panel.width());
        current[j] = rule.weight[j] * overlap.width() * std::exp(-z * z / 2);
        previous[j] = t[j] * current[j];  // T₋₁ = T₁ starts the recurrence
    }
    Series moments{};
    for (double& moment : moments) {
        moment = std::reduce(current.begin(), current.end());
        for (int j = 0; j < gauss_points; ++j)
            previous[j] = std::exchange(current[j], 2 * t[j] * current[j] - previous[j]);
    }
    return moments;
}

}  // namespace

Pinhole::Pinhole(std::span<const double> q, std::span<const double> dq) {
    const double least = least_q_fraction * *std::min_element(q.begin(), q.end());
    for (std::size_t i = 0; i < q.size(); ++i) {
        if (dq[i] > 1e-9 * q[i]) {
            const double low = q[i] - widths_below * dq[i];
            windows_.push_back({{std::max(low, least), q[i] + widths_above * dq[i]}, q[i], dq[i]});
            if (-low > least) windows_.push_back({{least, -low}, -q[i], dq[i]});
        } else {
            sharp_points_.push_back(i);
            sharp_q_.push_back(q[i]);
        }
        first_window_.push_back(windows_.size());
    }

    std::vector<Window> sorted = windows_;
    std::sort(sorted.begin(), sorted.end(),
              [](const Window& a, const Window& b) { return a.interval.low < b.interval.low; });
    for (auto first = sorted.begin(); first != sorted.end();) {
        Interval joined = first->interval;
        auto last = first;
        for (; last != sorted.end() && last->interval.low <= joined.high; ++last)
            joined.high = std::max(joined.high, last->interval.high);
        add_start_panels(joined, {first, last});
        first = last;
    }
}

// With nodes about one dq apart, no feature that the instrument could see falls between them.
void Pinhole::add_start_panels(Interval interval, const std::vector<Window>& windows) {
    std::vector<Window> overlapping;
    bool is_too_wide = false;
    for (const Window& window : windows) {
        if (window.interval.high <= interval.low || window.interval.low >= interval.high) continue;
        overlapping.push_back(window);
        is_too_wide = is_too_wide || interval.width() > 12 * window.width;
    }
    if (!is_too_wide) {
        start_.push_back(interval);
        return;
    }
    add_start_panels({interval.low, interval.middle()}, overlapping);
    add_start_panels({interval.middle(), interval.high}, overlapping);
}

std::vector<Pinhole::Entry> Pinhole::row(std::size_t point) const {
    std::vector<Entry> entries;
    double total = 0;
    for (std::size_t w = first_window_[point]; w < first_window_[point + 1]; ++w) {
        const Window& window = windows_[w];
        auto panel = std::partition_point(panels_.begin(), panels_.end(),
                                          [&](const Interval& p) { return p.high <= window.interval.low; });
        for (; panel != panels_.end() && panel->low < window.interval.high; ++panel) {
            const Interval overlap{std::max(panel->low, window.interval.low),
                                   std::min(panel->high, window.interval.high)};
            entries.push_back({static_cast<std::size_t>(panel - panels_.begin()),
                               gaussian_moments(*panel, overlap, window.centre, window.width)});
            total += entries.back().weights[0];
        }
    }
    for (Entry& entry : entries) {
        for (double& weight : entry.weights) weight *= 1 / total;
    }
    return entries;
}

Pinhole::Smeared Pinhole::apply(const Sampler& sampler, const Demand& demand, device::Workers& workers,
                                const Control& control) {
    // Starting afresh each time keeps a result independent of what was computed before it.
    const auto extra_panels =
        static_cast<std::size_t>(std::min(extra_panel_limit, demand.sample_limit / (2 * panel_order)));
    const PanelFit fit =
        fit_panels(start_, sampler, {demand.accuracy, 1e-3, demand.noise, start_.size() + extra_panels});
    const std::size_t points = first_window_.size() - 1;
    std::vector<Interval> intervals;
    intervals.reserve(fit.panels.size());
    for (const Panel& panel : fit.panels) intervals.push_back(panel.interval);
    if (intervals != panels_) {
        panels_ = std::move(intervals);
        rows_.assign(points * panels_.size() <= stored_matrix_limit ? points : 0, {});
    }

    const Columns sharp = sampler(sharp_q_);
    Columns smeared(sharp.size(), Column(points, 0));
    workers.for_ranges(points, panels_.size() > 1000 ? 1 : 512, [&](std::size_t begin, std::size_t end) {
        std::vector<Entry> scratch;
        for (std::size_t point = begin; point < end; ++point) {
            control.throw_if_stopped();
            std::vector<Entry>& entries = rows_.empty() ? scratch : rows_[point];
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
    return {std::move(smeared), fit.converged};
}

}  // namespace concord::scattering
