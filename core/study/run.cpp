#include "core/study/study_calculator.hpp"

namespace concord::study {

Results run_study(const Study& study, const Target& target, const Control& control) {
    const Resolver::Resolved resolved = Resolver(study).resolve();
    StudyCalculator calculator(study, target, resolved);
    Results results = calculator.evaluate(resolved, control).results;
    calculator.require_finite(results);
    calculator.record_time(results);
    return results;
}

}  // namespace concord::study
