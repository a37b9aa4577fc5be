// Rules that integrate the whole of a distribution, tails and fringes included.
#pragma once

#include "core/scattering/integration/distribution.hpp"

namespace concord::scattering {

/// What is known of the function that a rule will average.
struct Integrand {
    /// Its fastest oscillation, in radians for each unit of size, or for each degree.
    double frequency = 0;
    /// It grows no faster than this power of the size.
    double power = 6;
    /// Multiplies the number of points.
    double refinement = 1;
    bool wants_slope_by_width = false;
};

/// A rule never has many more.
constexpr int whole_point_limit = 50'000;

/// As `sample` and `sample_turns`, but the distribution's points and reach play no part. The error is about 1e-5.
std::vector<DistributionPoint> sample_whole(const Distribution& distribution, double min, double max,
                                            const Integrand& integrand);
std::vector<DistributionPoint> sample_whole_turns(const Distribution& distribution, double min, double max,
                                                  bool is_tilt, const Integrand& integrand);

}  // namespace concord::scattering
