// The part `known`: a device against the values in a model's file.
#pragma once

#include "core/verify/comparison/model_comparison.hpp"

namespace concord::verify {

/// Throws InputError for a set whose parameters the model does not take.
Batch known_cases(const scattering::CompositeModel& composite);

}  // namespace concord::verify
