// Levenberg-Marquardt on a study, and what it cannot do alone: widths near 0, whole numbers, and data without errors.
#pragma once

#include "core/study/task/objective.hpp"

namespace concord::study {

struct Descent {
    fit::Outcome outcome = fit::Outcome::Converged;
    fit::Uncertainty uncertainty;
    /// The parameters that the model rounds.
    std::vector<std::size_t> whole_numbers;
};

struct DescentProblem {
    Objective& objective;
    const FitPlan& plan;
    int evaluation_limit;
    /// Called after each.
    std::function<void()> on_evaluation;
    /// Called straight after the evaluation of each new best point.
    std::function<void(std::span<const double> values, double cost)> keep;
};

Descent descend(const DescentProblem& problem, const fit::Point& start);

}  // namespace concord::study
