#include "core/study/subjects.hpp"

#include "core/network/wiring/network.hpp"
#include "core/study/study_calculator.hpp"

namespace concord::study {
namespace {

std::vector<verify::Subject> subjects_of(const Study& study) {
    require_datasets(study);
    const std::vector<ParameterId> free = marked_free(study);
    std::vector<double> start;
    start.reserve(free.size());
    for (const ParameterId id : free) start.push_back(study.setting(id).value);
    const Resolver::Resolved resolved = Resolver(study, free).resolve(start);
    std::vector<verify::Subject> subjects;
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        subjects.push_back({dataset.name, {dataset.recipe, dataset.points, resolved.values[d], resolved.varied(d)}});
    }
    return subjects;
}

}  // namespace

void aim_at(verify::Plan& plan, const Study& study) {
    if (study.network) {
        network::estimate(*network::compile(study.network->description),
                          usable_memory());  // refuses one that is too large
        plan.network = study.network->description;
    } else {
        plan.subjects = subjects_of(study);
    }
    plan.study_arguments = {study.path.string()};
}

}  // namespace concord::study
