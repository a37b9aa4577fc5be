#pragma once

#include "core/study/study.hpp"
#include "core/verify/plan.hpp"

namespace concord::study {

/// Makes the plan one that checks the study at its present values. Throws InputError.
void aim_at(verify::Plan& plan, const Study& study);

}  // namespace concord::study
