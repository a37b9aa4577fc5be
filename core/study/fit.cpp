#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/study/precision.hpp"
#include "core/study/study_calculator.hpp"

namespace concord::study {
namespace {

/// A curve is flat in a width at 0, so a fit could never leave it.
constexpr double least_starting_width = 0.02;
constexpr std::size_t free_limit = 1000;

std::vector<ParameterId> free_parameters(const Study& study) {
    std::vector<ParameterId> free = marked_free(study);
    for (const ParameterId id : free) {
        const Setting& setting = study.setting(id);
        if (setting.value < setting.min || setting.value > setting.max) {
            throw study.datasets[id.dataset].mistake_in(
                id.slot, fmt::format("{} starts at {}, outside its limits, {} to {}; move the value or the limit",
                                     study.name(id), setting.value, setting.min, setting.max));
        }
    }
    const Place place{study.path.string()};
    if (free.empty())
        throw InputError(place, "there is no free parameter; mark one, as in radius = { value = 50, fit = true }");
    if (free.size() > free_limit)
        throw InputError(place,
                         fmt::format("{} free parameters are too many; the limit is {}", free.size(), free_limit));
    return free;
}

/// Checks that there are enough points, and says which are treated specially.
std::vector<std::string> review_points(const Study& study, std::size_t free) {
    std::vector<std::string> warnings;
    std::size_t points = 0;
    for (const Dataset& dataset : study.datasets) {
        const auto unusable =
            std::count_if(dataset.error.begin(), dataset.error.end(), [](double error) { return error <= 0; });
        points += dataset.data.size() - unusable;
        if (unusable > 0)
            warnings.push_back(fmt::format("dataset '{}': the fit leaves out {} point(s) whose dI is not above 0",
                                           dataset.name, unusable));
        if (dataset.measurement && dataset.error.empty()) {
            warnings.push_back(
                fmt::format("dataset '{}' has no dI, so every point has dI = 1, and chi-squared and the errors have no "
                            "absolute scale",
                            dataset.name));
        }
    }
    const Place place{study.path.string()};
    if (std::none_of(study.datasets.begin(), study.datasets.end(),
                     [](const Dataset& d) { return d.measurement != nullptr; })) {
        throw InputError(place, "no dataset has a file to fit; give one a 'file'");
    }
    if (points <= free) {
        throw InputError(
            place, fmt::format("{} usable points are too few for {} free parameters; widen q_range or fix some", points,
                               free));
    }
    return warnings;
}

fit::Problem limits_and_start(const Study& study, const std::vector<ParameterId>& free) {
    fit::Problem problem;
    for (const ParameterId id : free) {
        const Setting& setting = study.setting(id);
        const int owner = study.slot(id).owner;
        const bool is_zero_width =
            owner >= 0 && study.slot({id.dataset, owner}).role == scattering::Role::Size && setting.value == 0;
        problem.start.push_back(is_zero_width ? std::min(least_starting_width, setting.max / 2) : setting.value);
        problem.min.push_back(setting.min);
        problem.max.push_back(setting.max);
    }
    return problem;
}

fit::Linearization linearize(const Study& study, const StudyCalculator& calculator,
                             const StudyCalculator::Evaluation& evaluation, const Resolver::Resolved& resolved,
                             std::size_t free) {
    std::size_t rows = 0;
    for (const Dataset& dataset : study.datasets) rows += dataset.data.size();
    fit::Linearization found{{}, std::vector<double>(rows * free)};
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        const std::size_t first = found.residuals.size();
        std::vector<double> weights(dataset.data.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = weight(dataset, i);
            found.residuals.push_back((evaluation.results.datasets[d].intensity[i] - dataset.data[i]) * weights[i]);
        }
        for (std::size_t v = 0; v < calculator.varied(d).size(); ++v) {
            const scattering::Column& by_slot = evaluation.slopes[d][v];
            for (std::size_t f = 0; f < free; ++f) {
                const double inner = resolved.slopes[d][calculator.varied(d)[v]][f];
                for (std::size_t i = 0; inner != 0 && i < weights.size(); ++i)
                    found.jacobian[f * rows + first + i] += by_slot[i] * inner * weights[i];
            }
        }
    }
    return found;
}

void diagnose(const Study& study, const FitSummary& summary, std::vector<std::string>& warnings) {
    if (summary.outcome == fit::Outcome::Stopped) {
        warnings.emplace_back("the fit was stopped; these are the best values so far");
    } else if (summary.outcome != fit::Outcome::Converged) {
        warnings.push_back(
            fmt::format("the fit did not converge in {} evaluations; these are the best values so far. Try other "
                        "starting values, or fewer free parameters",
                        summary.evaluations));
    }
    for (const FittedParameter& parameter : summary.parameters) {
        const Setting& setting = study.setting(parameter.id);
        const std::string name = study.name(parameter.id);
        if (std::isinf(parameter.error)) {
            warnings.push_back(
                fmt::format("the data do not determine {}: it has no effect, or another free parameter has the same "
                            "effect; fix one of them",
                            name));
        } else if (std::min(parameter.value - setting.min, setting.max - parameter.value) <= 1e-3 * parameter.error) {
            warnings.push_back(
                fmt::format("{} ended at its limit, {:g}, so its error is only a guide", name, parameter.value));
        }
    }
}

bool is_finite(const fit::Linearization& at) {
    const auto are_finite = [](const std::vector<double>& numbers) {
        return std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::isfinite(number); });
    };
    return are_finite(at.residuals) && are_finite(at.jacobian);
}

FitSummary summary_at(const std::vector<ParameterId>& free, std::span<const double> values, int evaluations) {
    FitSummary summary{.evaluations = evaluations};
    for (std::size_t f = 0; f < free.size(); ++f) summary.parameters.push_back({free[f], values[f], NAN});
    return summary;
}

Results search(const Study& study, const std::vector<ParameterId>& free, const Target& target, const Control& control,
               const std::function<void(const Results&)>& on_improvement) {
    fit::Problem problem = limits_and_start(study, free);
    Resolver resolver(study, free);
    StudyCalculator calculator(study, target, resolver.resolve(problem.start), control);

    StudyCalculator::Evaluation latest;
    StudyCalculator::Evaluation best;
    StudyCalculator::Evidence at_start;
    // A false NaN passes for a bad step, and could end the fit early.
    StudyCalculator::Evidence not_finite;
    int evaluations = 0;
    problem.evaluate = [&](std::span<const double> values) -> std::optional<fit::Linearization> {
        Resolver::Resolved resolved;
        try {
            resolved = resolver.resolve(values);
        } catch (const FieldError&) {
            return std::nullopt;  // a step that a constraint cannot follow is only a bad step
        }
        latest = calculator.evaluate(resolved);
        fit::Linearization found = linearize(study, calculator, latest, resolved, free.size());
        if (evaluations++ == 0) {
            at_start = std::exchange(latest.evidence, {});
        } else if (!latest.evidence.empty() && not_finite.empty() && !is_finite(found)) {
            not_finite = std::exchange(latest.evidence, {});
        }
        return found;
    };
    problem.on_improvement = [&](std::span<const double> values, double /*chi2*/) {
        std::swap(best, latest);
        best.results.fit = summary_at(free, values, evaluations);
        if (on_improvement) on_improvement(best.results);
    };

    fit::Solution solution;
    try {
        solution = fit::levenberg_marquardt(problem);
    } catch (const ComputeError&) {
        if (best.results.fit || evaluations == 0) throw;
        // There was nothing finite to start from. If that is the device's doing, the start is the result.
        calculator.conclude(latest.results, {&at_start});
        if (!latest.results.failed_spot_check()) throw;
        latest.results.fit = summary_at(free, problem.start, evaluations);
        latest.results.fit->outcome = fit::Outcome::Stalled;
        return latest.results;
    }
    Results& results = best.results;
    calculator.conclude(results, {&at_start, &best.evidence, &not_finite});
    results.fit->outcome = solution.outcome;
    results.fit->evaluations = solution.evaluations;
    for (std::size_t f = 0; f < free.size(); ++f) results.fit->parameters[f].error = solution.errors[f];
    return results;
}

}  // namespace

Results fit_study(const Study& study, const Target& target, const Control& control,
                  const std::function<void(const Results&)>& on_improvement) {
    const std::vector<ParameterId> free = free_parameters(study);
    const std::vector<std::string> warnings = review_points(study, free.size());
    Results best = in_enough_precision(
        study, target, [&](const Target& chosen) { return search(study, free, chosen, control, on_improvement); });
    const bool leads_with_verdict = best.verdict == verify::Verdict::Diverges;
    best.warnings.insert(best.warnings.begin() + (leads_with_verdict ? 1 : 0), warnings.begin(), warnings.end());
    // A wrong device's errors would only mislead.
    if (!best.failed_spot_check()) diagnose(study, *best.fit, best.warnings);
    return best;
}

}  // namespace concord::study
