#include "app/devices/all_devices.hpp"
#include "concord/concord.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/study/fastest_device.hpp"
#include "core/study/fit/fit.hpp"
#include "core/study/load.hpp"
#include "core/study/network_run.hpp"

namespace concord {
namespace {

Outcome outcome_of(const study::Study& study, const study::RunRecord& run) {
    Outcome outcome{.verdict = to_string(run.verdict), .warnings = study.warnings};
    outcome.warnings.insert(outcome.warnings.end(), run.warnings.begin(), run.warnings.end());
    return outcome;
}

Outcome outcome_with_curves(const study::Study& study, const study::Results& results) {
    Outcome outcome = outcome_of(study, results);
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const scattering::Points& points = study.datasets[d].points;
        const auto add = [&](const char* name, std::span<const double> column) {
            if (!column.empty())
                outcome.arrays[study.datasets[d].name + "." + name] = {{std::ssize(column)},
                                                                       {column.begin(), column.end()}};
        };
        add(points.is_sesans() ? "P" : "I", results.datasets[d].intensity);
        add(points.is_sesans() ? "z" : "q", points.abscissa());
        add("qx", points.qx);
        add("qy", points.qy);
    }
    outcome.chi2 = results.fit ? results.fit->misfit.chi2 : study::misfit(study, results).chi2;
    return outcome;
}

void add_records(Outcome& outcome, study::NetworkRun& run) {
    const network::Model& model = *run.network().model;
    for (int k = 0; k < std::ssize(model.channels); ++k) {
        const network::Channel& channel = model.channels[k];
        const arrays::Array records = run.recorded(k);
        outcome
            .arrays[model.monitors[channel.monitor].name + (channel.variable.empty() ? "" : "." + channel.variable)] = {
            records.shape(), records.to_vector<double>()};
    }
    study::LayerValues values = run.layer_values(true);
    for (std::size_t k = 0; k < model.layers.size(); ++k) {
        const network::Extent& extent = model.layers[k].extent;
        outcome.arrays[model.populations[model.layers[k].population].name + ".A"] = {
            {model.batch, extent.rows, extent.columns, extent.features}, std::move(values.activities[k])};
    }
    for (std::size_t k = 0; k < model.connections.size(); ++k) {
        if (model.connections[k].owns_weights())
            outcome.arrays[model.connections[k].name + ".weights"] = {model.connections[k].geometry.shape(),
                                                                      std::move(values.weights[k])};
    }
}

struct Work {
    const study::Study& study;
    study::Target target;
    const Options& options;
    const Stopwatch& watch;
    double reading_seconds;
};

Outcome run_network(const Work& work) {
    const std::filesystem::path& out = work.options.out;
    study::NetworkRun run(work.study, work.target, out.empty() ? std::filesystem::temp_directory_path() : out);
    while (!run.is_finished()) run.advance();
    run.conclude();
    Outcome outcome = outcome_of(work.study, run.record());
    add_records(outcome, run);
    if (!out.empty()) run.write_results(out, {work.reading_seconds + run.build_seconds(), work.watch.seconds()}, true);
    return outcome;
}

Outcome run_any(const Work& work) {
    if (work.study.network) return run_network(work);
    const study::Results results = study::run_study(work.study, work.target);
    if (!work.options.out.empty())
        study::write_results(work.study, results, work.options.out, {work.reading_seconds, work.watch.seconds()});
    return outcome_with_curves(work.study, results);
}

Outcome fit_any(const Work& work) {
    const Options& options = work.options;
    study::Results results =
        study::fit_study(work.study, work.target, {study::fit_method_named(options.method), options.seed});
    if (!options.out.empty())
        study::write_fit(work.study, work.target, results, options.out, {work.reading_seconds, work.watch.seconds()});
    Outcome outcome = outcome_with_curves(work.study, results);
    outcome.converged = results.fit->outcome == fit::Outcome::Converged;
    for (const study::FittedParameter& parameter : results.fit->parameters)
        outcome.parameters[parameter.name()] = {parameter.value, parameter.error, to_string(parameter.doubt)};
    return outcome;
}

Outcome perform(Outcome (*compute)(const Work&), const std::filesystem::path& path, const Options& options) {
    try {
        const Stopwatch watch;
        study::DeviceChoice choice{options.device, device::precision_named(options.precision), options.threads};
        if (!options.precision.empty() && !choice.precision)
            throw InputError(unknown_name("precision", options.precision, {"single", "double"}));
        if (options.threads < 0) throw InputError("the number of threads must be 0 or more");
        const study::Study study = study::load_study(path, options.overrides);
        if (!options.out.empty()) study::check_result_folder(study, options.out);
        const double reading_seconds = watch.seconds();
        const double repeats =
            compute == fit_any ? study::usual_evaluations(study::fit_method_named(options.method)) : 1;
        const std::atomic<bool> never = false;
        std::vector<std::string> notes;
        choice = study::with_fastest_device(choice, app::all_devices(), {study, repeats}, notes, never);
        const study::OpenedDevice opened(app::all_devices(), choice);
        Outcome outcome = compute({study, opened.target(choice), options, watch, reading_seconds});
        outcome.warnings.insert(outcome.warnings.end(), notes.begin(), notes.end());
        return outcome;
    } catch (const std::runtime_error& error) {
        throw Error(error.what(), dynamic_cast<const InputError*>(&error) != nullptr);
    }
}

}  // namespace

inline namespace v1 {

Outcome run_study(const std::filesystem::path& study, const Options& options) {
    return perform(run_any, study, options);
}

Outcome fit_study(const std::filesystem::path& study, const Options& options) {
    return perform(fit_any, study, options);
}

std::string version() {
    return CONCORD_VERSION;
}

}  // namespace v1
}  // namespace concord
