// Fitting a study of either kind: the one door for the window and the command line.
#pragma once

#include "core/study/compute.hpp"

namespace concord::study {

struct FitOptions {
    FitMethod method = FitMethod::Lm;
    std::uint64_t seed = 1;
    /// What sampling must reach for every parameter.
    int effective_samples = 4000;
    /// Of each stage. Left out: 1,000 for Levenberg-Marquardt, and a million for the others.
    std::optional<int> evaluation_limit;
    /// Takes the place of the study's values, if it has one for each free parameter.
    std::vector<double> start;
};

/// Gives the free parameters, or throws the InputError that `fit_study` would begin with.
std::vector<FittedParameter> check_fit(const Study& study, const FitOptions& options);

/// When stopped, it gives the best so far. `on_improvement` sees each better set of values, on the working thread,
/// without errors. The control's progress is that of sampling.
Results fit_study(const Study& study, const Target& target, const FitOptions& options = {}, const Control& control = {},
                  const std::function<void(const Results&)>& on_improvement = {});

/// The fit's files, and those of a run at its values. A network is run for that, which may change the verdict.
void write_fit(const Study& study, const Target& target, Results& results, const std::filesystem::path& folder,
               Timing timing);

}  // namespace concord::study
