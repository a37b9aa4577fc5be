// Finds out whether a model's stated diameter gives its orientation average enough directions.
#pragma once

#include <functional>

#include "core/scattering/integration/quadrature.hpp"

namespace concord::scattering {

struct CheckedExtent {
    /// The stated one, or a larger one that does better.
    ParticleExtent extent;
    bool is_raised = false;
    /// The relative error that is left, if it is more than was asked for; else 0.
    double error = 0;
};

struct OrientationProbe {
    /// One particle's average at a few q up to `greatest_q`, with the rules of each breadth in turn.
    std::function<std::vector<std::vector<double>>(const std::vector<ParticleExtent>&)> averages;
    const Quadrature& quadrature;
    double greatest_q;
    double accuracy;
    bool is_single;
};

CheckedExtent check_extent(const ParticleExtent& stated, const OrientationProbe& probe);

/// The greatest relative difference. A deep minimum is measured against its neighbours.
double relative_difference(std::span<const double> a, std::span<const double> b);

}  // namespace concord::scattering
