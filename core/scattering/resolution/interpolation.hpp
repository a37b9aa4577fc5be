// Many values of |q|, such as a detector's pixels, from few evaluations.
#pragma once

#include "core/device/workers.hpp"
#include "core/scattering/columns.hpp"

namespace concord::scattering {

/// The sampler's columns at `q`. A point is read off fitted panels only where their error is under `accuracy` of its
/// value; any other, as in a deep minimum, is sampled itself.
Columns interpolate(std::span<const double> q, const Sampler& sampler, double accuracy, device::Workers& workers);

}  // namespace concord::scattering
