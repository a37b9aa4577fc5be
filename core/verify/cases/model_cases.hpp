// The cases of the parts `known`, `random` and `sensitivity`, and those of a user's study.
#pragma once

#include "core/verify/comparison/model_comparison.hpp"

namespace concord::verify {

/// `model` is as in a study. Throws InputError when it cannot be loaded.
Batch model_cases(const std::string& model, int sets, std::uint32_t seed);

/// A dataset of a study: its curve, the sensitivity to each parameter, and the slopes that a fit would need.
struct StudyCurve {
    std::string name;
    Trial trial;
};
Batch subject_cases(const StudyCurve& subject);

}  // namespace concord::verify
