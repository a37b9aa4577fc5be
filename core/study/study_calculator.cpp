#include "core/study/study_calculator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/study/not_finite.hpp"

namespace concord::study {

using device::Precision;

StudyCalculator::StudyCalculator(const Study& study, const Target& target, const Resolver::Resolved& start)
    : study_(study),
      device_(target.device.info()),
      precision_(target.precision.value_or(device_.has_double ? Precision::Double : Precision::Single)) {
    if (study.datasets.empty())
        throw InputError({study.path.string()}, "the study has no datasets; add a [datasets.NAME] table");
    if (precision_ == Precision::Double && !device_.has_double) {
        throw InputError(fmt::format("{} has no double precision; choose single, or another device", device_.id));
    }
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        std::vector<int>& varied = varied_.emplace_back();
        for (int slot = 0; dataset.measurement && slot < std::ssize(dataset.settings); ++slot) {
            if (!start.slopes[d][slot].empty()) varied.push_back(slot);
        }
        calculators_.emplace_back(target.device, precision_, dataset.recipe, dataset.points, varied, dataset.accuracy);
    }
}

StudyCalculator::Evaluation StudyCalculator::evaluate(const Resolver::Resolved& resolved, const Control& control) {
    Evaluation evaluation{{.device = device_, .precision = precision_}};
    for (std::size_t d = 0; d < calculators_.size(); ++d) {
        const Control part = control.part(static_cast<double>(d), 1, static_cast<double>(calculators_.size()));
        scattering::Curve curve = calculators_[d].evaluate(resolved.values[d], part);
        evaluation.results.datasets.push_back({std::move(curve.columns[0]), curve.derived, resolved.values[d]});
        curve.columns.erase(curve.columns.begin());
        evaluation.slopes.push_back(std::move(curve.columns));
        for (const std::string& warning : curve.warnings) {
            evaluation.results.warnings.push_back(fmt::format("dataset '{}': {}", study_.datasets[d].name, warning));
        }
    }
    return evaluation;
}

void StudyCalculator::require_finite(const Results& results) const {
    for (std::size_t d = 0; d < results.datasets.size(); ++d) {
        const DatasetResult& result = results.datasets[d];
        if (!std::all_of(result.intensity.begin(), result.intensity.end(),
                         [](double value) { return std::isfinite(value); })) {
            throw ComputeError(explain_not_finite(study_.datasets[d], result, precision_));
        }
    }
}

void StudyCalculator::record_time(Results& results) const {
    results.compile_seconds = 0;
    for (const scattering::Calculator& calculator : calculators_)
        results.compile_seconds += calculator.compile_seconds();
    results.compute_seconds = watch_.seconds() - results.compile_seconds;
}

}  // namespace concord::study
