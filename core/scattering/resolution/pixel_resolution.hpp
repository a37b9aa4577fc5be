// 2-D pinhole resolution: a Gaussian along q and across it, cut at 3 widths.
#pragma once

#include "core/scattering/points.hpp"
#include "core/scattering/resolution/smearing.hpp"

namespace concord::scattering {

using PlaneSampler = std::function<Columns(const Places&)>;

/// Each pixel takes ever finer rules of rings and spokes, until its value has settled.
Smeared smear_pixels(const Points& points, const PlaneSampler& sampler, const RequiredAccuracy& required,
                     const Control& control);

}  // namespace concord::scattering
