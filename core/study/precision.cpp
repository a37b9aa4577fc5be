#include "core/study/precision.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace concord::study {
namespace {

using device::Precision;

void heed_the_suite(const Study& study, const Target& target) {
    const device::DeviceInfo info = target.device.info();
    if (info.choose(target.precision) == Precision::Double || (!info.has_double && target.judge == nullptr)) return;
    const std::vector<std::string> models = target.verdicts.find(info, Precision::Single).needs_double;
    for (const Dataset& dataset : study.datasets) {
        for (const scattering::Recipe::Part* part : dataset.recipe.parts()) {
            if (std::count(models.begin(), models.end(), part->model->name) > 0)
                throw NeedsDouble(fmt::format("model {} of dataset '{}'", part->model->name, dataset.name));
        }
    }
}

}  // namespace

Results in_enough_precision(const Study& study, const Target& target,
                            const std::function<Results(const Target&)>& compute) {
    try {
        heed_the_suite(study, target);
        return compute(target);
    } catch (const NeedsDouble& subject) {
        device::Device& device = target.device.info().has_double ? target.device : *target.judge;
        Results results = compute({device, Precision::Double, target.judge, target.spot_checks, target.verdicts});
        results.warnings.push_back(
            fmt::format("single precision cannot serve {}, so the study ran in double precision on {}", subject.what(),
                        results.device.id));
        return results;
    }
}

}  // namespace concord::study
