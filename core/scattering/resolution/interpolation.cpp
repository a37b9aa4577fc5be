#include "core/scattering/resolution/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/scattering/resolution/panels.hpp"

namespace concord::scattering {
namespace {

constexpr int start_panels = 16;
/// Panels may cost this part of the evaluations that they could save.
constexpr std::size_t points_per_node = 4;
constexpr int bucket_count = 2048;

/// Finds the panel of a q in a step or two, through even buckets.
class PanelIndex {
public:
    explicit PanelIndex(const std::vector<Panel>& panels)
        : low_(panels.front().interval.low), scale_(bucket_count / (panels.back().interval.high - low_)) {
        highs_.reserve(panels.size());
        for (const Panel& panel : panels) highs_.push_back(panel.interval.high);
        highs_.back() = HUGE_VAL;
        for (int bucket = 0; bucket <= bucket_count; ++bucket) {
            firsts_.push_back(static_cast<int>(std::upper_bound(highs_.begin(), highs_.end(), low_ + bucket / scale_) -
                                               highs_.begin()));
        }
    }

    int find(double q) const {
        int panel = firsts_[static_cast<int>((q - low_) * scale_)];
        while (highs_[panel] < q) ++panel;
        return panel;
    }

private:
    double low_;
    double scale_;
    std::vector<double> highs_;
    std::vector<int> firsts_;
};

/// The same polynomial in powers of t, which is quicker to evaluate. A converged series loses no digits by it.
Series in_powers(const Series& chebyshev) {
    Series powers{};
    Series previous{0, 1};
    Series current{1};
    for (const double coefficient : chebyshev) {
        Series next{};
        for (int k = 0; k < panel_order; ++k) {
            powers[k] += coefficient * current[k];
            next[k] = (k == 0 ? 0 : 2 * current[k - 1]) - previous[k];
        }
        previous = current;
        current = next;
    }
    return powers;
}

/// Four interleaved chains in t⁴, which the compiler turns into vector instructions.
double evaluate(const Series& powers, double t) {
    static_assert(panel_order == 16);
    const double t2 = t * t;
    const double t4 = t2 * t2;
    std::array<double, 4> chains{};
    for (int k = 0; k < 4; ++k)
        chains[k] = ((powers[k + 12] * t4 + powers[k + 8]) * t4 + powers[k + 4]) * t4 + powers[k];
    return (chains[0] + chains[2] * t2) + (chains[1] + chains[3] * t2) * t;
}

/// Samples the points that the panels left as NaN.
void fill_gaps(std::span<const double> q, const Sampler& sampler, Columns& columns) {
    std::vector<std::size_t> gaps;
    std::vector<double> gap_q;
    for (std::size_t i = 0; i < q.size(); ++i) {
        if (!std::isnan(columns[0][i])) continue;
        gaps.push_back(i);
        gap_q.push_back(q[i]);
    }
    const Columns sampled = sampler(gap_q);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        for (std::size_t i = 0; i < gaps.size(); ++i) columns[c][gaps[i]] = sampled[c][i];
    }
}

}  // namespace

Columns interpolate(std::span<const double> q, const Sampler& sampler, double accuracy, device::Workers& workers) {
    const Interval range{std::reduce(q.begin(), q.end(), q[0], [](double a, double b) { return a < b ? a : b; }),
                         std::reduce(q.begin(), q.end(), q[0], [](double a, double b) { return a > b ? a : b; })};
    if (range.width() <= 1e-6 * range.high || range.width() < 1e-100) return sampler(q);
    std::vector<Interval> start(start_panels);
    const auto edge = [&](int i) { return range.low + range.width() * i / start_panels; };
    for (int i = 0; i < start_panels; ++i) start[i] = {edge(i), edge(i + 1)};
    std::vector<Panel> panels =
        fit_panels(start, sampler, {accuracy, 1e-2, accuracy, q.size() / (points_per_node * panel_order)}).panels;

    struct Reading {
        double middle;
        double scale;
        double least_value;
    };
    std::vector<Reading> readings;
    for (Panel& panel : panels) {
        readings.push_back({panel.interval.middle(), 2 / panel.interval.width(), panel.error / accuracy});
        for (Series& series : panel.series) series = in_powers(series);
    }
    const PanelIndex index(panels);
    Columns columns(panels[0].series.size());
    for (std::size_t c = 0; c < columns.size(); ++c) {
        columns[c].resize(q.size());
        workers.for_ranges(q.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const int panel = index.find(q[i]);
                const Reading& reading = readings[panel];
                const double value = evaluate(panels[panel].series[c], (q[i] - reading.middle) * reading.scale);
                columns[c][i] = c > 0 || std::abs(value) >= reading.least_value ? value : NAN;
            }
        });
    }
    fill_gaps(q, sampler, columns);
    return columns;
}

}  // namespace concord::scattering
