// Distributions of sizes and of angles, as points and weights.
#pragma once

#include <string>
#include <vector>

namespace concord::scattering {

enum class Shape { Gaussian, Lognormal, Schulz, Uniform, Rectangle, Boltzmann };

/// In the order of Shape.
std::vector<std::string> shape_names();

struct Distribution {
    Shape shape = Shape::Gaussian;
    double centre = 0;
    /// Relative to the centre.
    double width = 0;
    int points = 35;
    /// How many widths the points reach on each side. A uniform distribution always reaches one.
    double reach = 3;
};

struct DistributionPoint {
    double value;
    double weight;
    double value_by_centre;
    double value_by_width;
    /// No weight depends on the centre.
    double weight_by_width;
};

/// Even steps, less those outside the limits, with weights that sum to 1. Empty when no point is left.
std::vector<DistributionPoint> sample(const Distribution& distribution, double min, double max);

/// The same for turns away from an orientation, in degrees, as the width is; the centre plays no part. A tilt has the
/// further weight |cos|, since rings of directions shrink towards the poles. Not for Lognormal or Schulz.
std::vector<DistributionPoint> sample_turns(const Distribution& distribution, double min, double max, bool is_tilt);

}  // namespace concord::scattering
