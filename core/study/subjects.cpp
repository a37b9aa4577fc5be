#include "core/study/subjects.hpp"

#include "core/study/constraints.hpp"

namespace concord::study {

std::vector<verify::Subject> subjects_of(const Study& study) {
    if (study.datasets.empty())
        throw InputError({study.path.string()}, "the study has no datasets; add a [datasets.NAME] table");
    std::vector<ParameterId> free;
    std::vector<double> start;
    for (int d = 0; d < std::ssize(study.datasets); ++d) {
        for (int s = 0; s < std::ssize(study.datasets[d].settings); ++s) {
            if (!study.setting({d, s}).fit) continue;
            free.push_back({d, s});
            start.push_back(study.setting({d, s}).value);
        }
    }
    const Resolver::Resolved resolved = Resolver(study, free).resolve(start);
    std::vector<verify::Subject> subjects;
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        subjects.push_back({dataset.name, {dataset.recipe, dataset.points, resolved.values[d], resolved.varied(d)}});
    }
    return subjects;
}

}  // namespace concord::study
