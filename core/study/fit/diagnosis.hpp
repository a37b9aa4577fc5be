// Says in plain words which of a fit's numbers should not be trusted.
#pragma once

#include "core/study/fit/descent.hpp"

namespace concord::study {

/// Sets each parameter's doubt, and adds the warnings. The uncertainty is empty if the fit gave none.
void diagnose(const FitPlan& plan, const Descent& descent, FitSummary& summary, std::vector<std::string>& warnings);

}  // namespace concord::study
