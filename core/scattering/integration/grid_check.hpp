// Compares a curve whose distributions are even grids with that of the whole distributions.
#pragma once

#include "core/scattering/mixture.hpp"

namespace concord::scattering {

/// A warning that names the parameters, if they are over 2% apart. `intensity` is the curve at `values`, and
/// `whole_curve` computes it again at all points. The mixture loses its values.
std::optional<std::string> check_grids(Mixture& mixture, std::span<const double> values,
                                       std::span<const double> intensity, const std::function<Column()>& whole_curve,
                                       const Control& control);

}  // namespace concord::scattering
