// What is to be fitted, checked before any work.
#pragma once

#include "core/study/fit/fit.hpp"

namespace concord::study {

struct FitPlan {
    /// At their starting values.
    std::vector<FittedParameter> parameters;
    /// For the width of a distribution, the least at which its slope can be computed. 0 for any other parameter.
    std::vector<double> least_widths;
    std::size_t points = 0;
    bool has_errors = true;
    /// Null for a scattering study.
    std::shared_ptr<const NetworkFit> network;
    std::vector<std::string> warnings;

    /// Then there is no chi-squared, and nothing to differentiate.
    bool is_of_spikes() const { return network && network->is_of_spikes(); }
    fit::Point column(double FittedParameter::*field) const;
};

/// Throws InputError.
FitPlan plan_fit(const Study& study, const FitOptions& options);

/// Leads to the parameter's place in the study.
[[noreturn]] void fail_at(const Study& study, const FitPlan& plan, std::size_t parameter, const std::string& cause);

}  // namespace concord::study
