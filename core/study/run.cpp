#include "core/study/expected_work.hpp"
#include "core/study/precision.hpp"
#include "core/study/study_calculator.hpp"

namespace concord::study {

Results run_study(const Study& study, const Target& target, const Control& control) {
    const Resolver::Resolved resolved = Resolver(study).resolve();
    tune_if_worthwhile(target, {study}, control);
    return in_enough_precision(study, target, [&](const Target& chosen) {
        StudyCalculator calculator(study, chosen, resolved, control);
        StudyCalculator::Evaluation evaluation = calculator.evaluate(resolved);
        calculator.conclude(evaluation.results, {&evaluation.evidence});
        return std::move(evaluation.results);
    });
}

}  // namespace concord::study
