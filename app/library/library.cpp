#include "app/devices/all_devices.hpp"
#include "concord/concord.hpp"
#include "core/base/stopwatch.hpp"
#include "core/study/runtime/runtime.hpp"

namespace concord {
namespace {

Outcome outcome_of(const study::Study& study, study::Task& task) {
    Outcome outcome{.warnings = study.warnings};
    for (const study::NamedArray& array : task.arrays())
        outcome.arrays[array.name] = {array.values.shape(), array.values.to_vector<double>()};
    const study::RunRecord run = task.record();
    outcome.verdict = to_string(run.verdict);
    outcome.warnings.insert(outcome.warnings.end(), run.warnings.begin(), run.warnings.end());
    for (const auto& [name, value] : task.figures()) outcome.chi2 = name == "chi2" ? value : outcome.chi2;
    if (task.results() == nullptr || !task.results()->fit) return outcome;
    const study::FitSummary& fit = *task.results()->fit;
    outcome.chi2 = fit.misfit.chi2;
    outcome.converged = fit.outcome == fit::Outcome::Converged;
    for (const study::FittedParameter& parameter : fit.parameters)
        outcome.parameters[parameter.name()] = {parameter.value, parameter.error, to_string(parameter.doubt)};
    return outcome;
}

Outcome perform(const std::filesystem::path& path, const Options& options, bool is_fit) {
    try {
        const Stopwatch watch;
        study::Runtime runtime(app::all_devices(),
                               study::device_choice(options.device, options.precision, options.threads));
        const std::shared_ptr<const study::Study> study = study::load_study(path, options.overrides);
        if (!options.out.empty()) study::check_result_folder(*study, options.out);
        study::TaskRequest request{.folder = options.out};
        if (is_fit) request.fit = {study::fit_method_named(options.method), options.seed};
        const double reading_seconds = watch.seconds();
        const std::unique_ptr<study::Task> task = runtime.start(study, request);
        task->run({});
        Outcome outcome = outcome_of(*study, *task);
        std::vector<std::string> notes = runtime.take_notes();
        if (!options.out.empty()) {
            for (std::string& stale : task->write_results(options.out, {reading_seconds, watch.seconds()}, true))
                notes.push_back(std::move(stale));
        }
        outcome.warnings.insert(outcome.warnings.end(), notes.begin(), notes.end());
        return outcome;
    } catch (const std::runtime_error& error) {
        throw Error(error.what(), dynamic_cast<const InputError*>(&error) != nullptr);
    }
}

}  // namespace

inline namespace v1 {

Outcome run_study(const std::filesystem::path& study, const Options& options) {
    return perform(study, options, false);
}

Outcome fit_study(const std::filesystem::path& study, const Options& options) {
    return perform(study, options, true);
}

std::string version() {
    return CONCORD_VERSION;
}

}  // namespace v1
}  // namespace concord
