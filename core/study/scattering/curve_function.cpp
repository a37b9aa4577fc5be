#include "core/study/scattering/curve_function.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/study/task/precision.hpp"

namespace concord::study {

CurveFunction::CurveFunction(ScatteringStudy study, Target target)
    : study_(std::move(study)), target_(std::move(target)), resolver_(study_) {}

bool CurveFunction::is_check_due(const std::vector<double>& values) {
    checked_.resize(values.size());
    bool is_due = std::has_single_bit(calls_);
    for (std::size_t k = 0; k < values.size(); ++k) is_due = is_due || std::abs(values[k]) > 1.25 * checked_[k];
    for (std::size_t k = 0; is_due && k < values.size(); ++k) checked_[k] = std::max(checked_[k], std::abs(values[k]));
    return is_due;
}

CurveFunction::Values CurveFunction::evaluate_on(const Target& target, const Resolver::Resolved& resolved) {
    if (!chosen_ || &chosen_->device != &target.device || chosen_->precision != target.precision) {
        calculators_.clear();
        chosen_.emplace(target);
    }
    StudyCalculator& calculator =
        calculators_.try_emplace(resolved.varied(0), study_, *chosen_, resolved, control_).first->second;
    StudyCalculator::Evaluation evaluation = calculator.evaluate(resolved);
    Results& results = evaluation.results;
    if (is_check_due(resolved.values[0]) ||
        !std::ranges::all_of(results.datasets[0].intensity, [](double value) { return std::isfinite(value); })) {
        calculator.conclude(results, {&evaluation.evidence});
        if (results.verdict == verify::Verdict::Diverges) distrust_ = results.warnings[0];
    } else if (!distrust_.empty()) {
        results.warnings.push_back(distrust_);
    }
    Values found{std::move(evaluation.slopes[0]), std::move(results.warnings)};
    found.columns.insert(found.columns.begin(), std::move(results.datasets[0].intensity));
    return found;
}

CurveFunction::Values CurveFunction::evaluate(std::span<const double> values, const std::vector<int>& varied,
                                              const Control& control) {
    control_ = control;
    for (std::size_t slot = 0; slot < values.size(); ++slot) study_.datasets[0].settings[slot].value = values[slot];
    Resolver::Resolved resolved = resolver_.resolve();
    for (const int slot : varied) resolved.slopes[0][slot] = {1};
    ++calls_;
    Values found;
    if (chosen_ && chosen_->device.info().choose(chosen_->precision) == device::Precision::Double) {
        found = evaluate_on(*chosen_, resolved);
    } else {
        const Results said = in_enough_precision(study_, target_, [&](const Target& target) {
            found = evaluate_on(target, resolved);
            return Results{{.device = target.device.info()}};
        });
        found.warnings.insert(found.warnings.end(), said.warnings.begin(), said.warnings.end());
    }
    warn_of_slips(dataset(), found.warnings);
    // The calculator has each parameter once, in the model's order.
    const std::vector<int> order = resolved.varied(0);
    scattering::Columns columns;
    columns.push_back(std::move(found.columns[0]));
    for (const int slot : varied)
        columns.push_back(found.columns[1 + (std::ranges::find(order, slot) - order.begin())]);
    return {std::move(columns), std::move(found.warnings)};
}

}  // namespace concord::study
