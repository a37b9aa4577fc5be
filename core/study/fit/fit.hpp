// Fits a study of any kind.
#pragma once

#include "core/study/task/study.hpp"

namespace concord::study {

/// Throws InputError.
FitPlan plan_fit(const Study& study, const FitOptions& options);

/// When stopped, it gives the best so far. `on_improvement` is as in TaskRequest.
Results fit_study(const Study& study, const Target& target, const FitOptions& options = {}, const Control& control = {},
                  const std::function<void(const Results&)>& on_improvement = {});

/// That as a task, which finishes in one step. Its arrays and files are those of a run at the fitted values, which may
/// change the verdict. The study and the target's devices outlive it.
std::unique_ptr<Task> start_fit(const Study& study, const Target& target, const TaskRequest& request,
                                const Control& control);

}  // namespace concord::study
