// A curve as Chebyshev series on panels of q, which are halved until they are good enough.
#pragma once

#include <array>

#include "core/scattering/columns.hpp"

namespace concord::scattering {

constexpr int panel_order = 16;
using Series = std::array<double, panel_order>;

struct Interval {
    double low;
    double high;

    double width() const { return high - low; }
    double middle() const { return (low + high) / 2; }
    bool operator==(const Interval&) const = default;
};

struct Panel {
    Interval interval;
    /// One for each column, in t from -1 to 1.
    std::vector<Series> series;
    /// An estimate of the error in column 0: the size of its last terms. NaN where the curve is not finite.
    double error;
    /// The least and the greatest magnitude of column 0 at the nodes.
    double smallest;
    double largest;
};

struct PanelTolerance {
    /// The error allowed, relative to a panel's smallest value, but no less than `floor` of its largest.
    double relative;
    double floor;
    /// An error under this part of the largest value that halving does not lessen is the sampler's own noise.
    double noise;
    std::size_t panel_limit;
};

struct PanelFit {
    /// Ascending.
    std::vector<Panel> panels;
    bool converged = true;
};

PanelFit fit_panels(const std::vector<Interval>& start, const Sampler& sampler, const PanelTolerance& tolerance);

}  // namespace concord::scattering
