// Pinhole resolution: a Gaussian of width dq, from -2.5 to +3 widths, over I(|q'|).
//
// The curve is fitted by panels, however sparse the points, and each point is then a fixed sum of the panels' terms.
#pragma once

#include "core/base/control.hpp"
#include "core/device/workers.hpp"
#include "core/scattering/panels.hpp"

namespace concord::scattering {

class Pinhole {
public:
    /// A point whose dq is 0 is not smeared.
    Pinhole(std::span<const double> q, std::span<const double> dq);

    struct Smeared {
        Columns columns;
        bool converged;
    };
    struct Demand {
        double accuracy;
        /// The sampler's relative rounding error.
        double noise;
        /// How many values of q refinement may ask for.
        double sample_limit;
    };
    Smeared apply(const Sampler& sampler, const Demand& demand, device::Workers& workers, const Control& control);

private:
    /// A stretch of one point's Gaussian. The part below q' = 0 is a window of its own, mirrored.
    struct Window {
        Interval interval;
        double centre;
        double width;
    };
    /// A window's integrals of a panel's Chebyshev polynomials.
    struct Entry {
        std::size_t panel;
        Series weights;
    };

    void add_start_panels(Interval interval, const std::vector<Window>& windows);
    std::vector<Entry> row(std::size_t point) const;

    std::vector<Window> windows_;
    /// Point i has the windows from first_window_[i] up to first_window_[i + 1].
    std::vector<std::size_t> first_window_{0};
    std::vector<std::size_t> sharp_points_;
    std::vector<double> sharp_q_;
    std::vector<Interval> start_;

    /// The sparse matrix for the last panels, which a fit meets again and again.
    std::vector<Interval> panels_;
    std::vector<std::vector<Entry>> rows_;
};

}  // namespace concord::scattering
