// Pinhole resolution: a Gaussian of width dq, from -2.5 to +3 widths, over I(|q'|).
#pragma once

#include "core/scattering/resolution/smearing.hpp"

namespace concord::scattering {

class Pinhole : public Smearing {
public:
    /// A point whose dq is 0 is not smeared.
    Pinhole(std::span<const double> q, std::span<const double> dq);

private:
    /// A stretch of one point's Gaussian. The part below q' = 0 is a window of its own, mirrored.
    struct Window {
        Interval interval;
        double centre;
        double width;
    };

    void add_start_panels(Interval interval, const std::vector<Window>& windows);
    Row row(std::size_t point) const override;

    std::vector<Window> windows_;
    /// Point i has the windows from first_window_[i] up to first_window_[i + 1].
    std::vector<std::size_t> first_window_{0};
};

}  // namespace concord::scattering
