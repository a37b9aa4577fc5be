#include "core/study/task/precision.hpp"

#include <fmt/core.h>

namespace concord::study {

using device::Precision;

Results in_enough_precision(const Study& study, const Target& target,
                            const std::function<Results(const Target&)>& compute) {
    try {
        study.require_precision(target);
        return compute(target);
    } catch (const NeedsDouble& objective) {
        device::Device& device = target.device.info().has_double ? target.device : *target.reference;
        Results results = compute({device, Precision::Double, target.reference, target.spot_checks, target.verdicts});
        results.warnings.push_back(
            fmt::format("single precision cannot serve {}, so the study ran in double precision on {}",
                        objective.what(), results.device.id));
        return results;
    }
}

}  // namespace concord::study
