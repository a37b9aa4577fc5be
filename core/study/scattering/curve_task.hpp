// Computes a scattering study's curves.
#pragma once

#include "core/study/scattering/curve_results.hpp"

namespace concord::study {

/// Throws ComputeError, saying where, when a curve is not finite, unless that is the device's fault.
Results run_study(const ScatteringStudy& study, const Target& target, const Control& control = {});

}  // namespace concord::study
