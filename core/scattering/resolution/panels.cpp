#include "core/scattering/resolution/panels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace concord::scattering {
namespace {

struct ChebyshevTables {
    ChebyshevTables() {
        for (int j = 0; j < panel_order; ++j) {
            const double angle = std::numbers::pi * (panel_order - j - 0.5) / panel_order;
            nodes[j] = std::cos(angle);
            for (int k = 0; k < panel_order; ++k)
                transform[j][k] = (k == 0 ? 1 : 2) * std::cos(k * angle) / panel_order;
        }
    }

    Series nodes{};
    /// What the value at node j adds to term k.
    std::array<Series, panel_order> transform{};
};

const ChebyshevTables& tables() {
    static const ChebyshevTables instance;
    return instance;
}

Panel make_panel(Interval interval, const Columns& samples, std::size_t first) {
    Panel panel{interval, {}, 0, HUGE_VAL, 0};
    const auto& transform = tables().transform;
    for (const Column& column : samples) {
        Series series{};
        for (int j = 0; j < panel_order; ++j) {
            for (int k = 0; k < panel_order; ++k) series[k] += transform[j][k] * column[first + j];
        }
        panel.series.push_back(series);
    }
    for (int j = 0; j < panel_order; ++j) {
        panel.smallest = std::min(panel.smallest, std::abs(samples[0][first + j]));
        panel.largest = std::max(panel.largest, std::abs(samples[0][first + j]));
    }
    // Three terms, since symmetry or chance can make one or two vanish.
    for (int k = panel_order - 3; k < panel_order; ++k) panel.error += std::abs(panel.series[0][k]);
    if (!std::isfinite(panel.error)) panel.error = NAN;
    return panel;
}

bool needs_halving(const Panel& panel, double parent_error, const PanelTolerance& tolerance) {
    const bool is_too_rough =
        panel.error > tolerance.relative * std::max(panel.smallest, tolerance.floor * panel.largest);
    const bool is_noise = panel.error < tolerance.noise * panel.largest && panel.error > parent_error / 8;
    // A step in the curve never converges, but a thin enough panel holds no weight. Nor do numbers near underflow.
    const bool is_negligible = panel.interval.width() < 1e-10 * panel.interval.high || panel.largest < 1e-290;
    return is_too_rough && !is_noise && !is_negligible;
}

}  // namespace

PanelFit fit_panels(const std::vector<Interval>& start, const Sampler& sampler, const PanelTolerance& tolerance) {
    struct Candidate {
        Interval interval;
        double parent_error;
    };
    std::vector<Candidate> candidates;
    candidates.reserve(start.size());
    for (const Interval& interval : start) candidates.push_back({interval, HUGE_VAL});

    PanelFit fit;
    std::size_t total = start.size();
    while (!candidates.empty()) {
        std::vector<double> q;
        for (const Candidate& candidate : candidates) {
            for (const double t : tables().nodes)
                q.push_back(candidate.interval.middle() + t * candidate.interval.width() / 2);
        }
        const Columns samples = sampler(q);
        std::vector<Candidate> halves;
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            const Interval interval = candidates[i].interval;
            Panel panel = make_panel(interval, samples, i * panel_order);
            const bool is_rough = needs_halving(panel, candidates[i].parent_error, tolerance);
            if (is_rough && total < tolerance.panel_limit) {
                ++total;
                halves.push_back({{interval.low, interval.middle()}, panel.error});
                halves.push_back({{interval.middle(), interval.high}, panel.error});
            } else {
                fit.converged = fit.converged && !is_rough;
                fit.panels.push_back(std::move(panel));
            }
        }
        candidates = std::move(halves);
    }
    std::sort(fit.panels.begin(), fit.panels.end(),
              [](const Panel& a, const Panel& b) { return a.interval.low < b.interval.low; });
    return fit;
}

}  // namespace concord::scattering
