#pragma once

#include "core/study/study.hpp"
#include "core/verify/model_cases.hpp"

namespace concord::study {

/// Each dataset with its present values, for the suite to check.
std::vector<verify::Subject> subjects_of(const Study& study);

}  // namespace concord::study
