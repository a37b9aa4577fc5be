#include "core/study/batch/compute_item.hpp"

#include <fmt/core.h>

#include "core/base/bytes.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/device/kernel_cache.hpp"
#include "core/study/network_run.hpp"
#include "core/study/result_folder.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;
using Status = ItemOutcome::Status;

std::string fingerprint_of_item(const Batch& batch, const Item& item, const Study& study,
                                const std::vector<double>& start, const Target& target) {
    std::vector<std::string> parts{batch.study_text, to_string(target.device.info().choose(target.precision)),
                                   std::string(as_chars(start))};
    parts.insert(parts.end(), batch.overrides.begin(), batch.overrides.end());
    // Files count by their content, so that a batch can be moved.
    parts.insert(parts.end(), item.overrides.begin() + std::ssize(batch.series), item.overrides.end());
    if (const std::optional<FitOptions>& fit = batch.fit)
        parts.push_back(fmt::format("{} {} {} {}", to_string(fit->method), fit->seed, fit->effective_samples,
                                    fit->evaluation_limit.value_or(0)));
    std::error_code unknown;
    for (const fs::path& file : input_files(study)) {
        if (fs::is_regular_file(file, unknown))
            parts.push_back(device::content_hash(as_chars(map_file(file)->bytes())));
    }
    for (const auto& table : study.network ? study.network->fingerprint : Fingerprint{}) parts.push_back(table.second);
    return device::content_hash(join(parts, "\n"));
}

ItemOutcome stored_outcome(const Study& study, const fs::path& folder) {
    std::error_code unknown;
    const auto is_there = [&](const std::string& file) { return fs::exists(folder / file, unknown); };
    if (!is_there("item.json") || !std::ranges::all_of(result_files(study), is_there)) return {};
    return read_outcome(read_file(folder / "item.json", 16), (folder / "item.json").string());
}

/// What an earlier batch left in the item's folder stays, but no longer passes for its result.
ItemOutcome failed(const fs::path& folder, const std::string& cause) {
    std::vector<std::string> said{cause};
    try {
        // This throws for a later release's folder, which must stay as it is.
        if (fs::exists(folder / "item.json"))
            read_outcome(read_file(folder / "item.json", 16), (folder / "item.json").string());
        fs::remove(folder / "item.json");
        for (std::string& warning : mark_results_stale(folder, cause)) said.push_back(std::move(warning));
    } catch (const std::runtime_error& error) {
        if (error.what() != cause) said.emplace_back(error.what());
    }
    return {Status::Failed, {}, join(said, " | ")};
}

ItemOutcome outcome_of(Status status, const Study& study, const RunRecord& run) {
    std::vector<std::string> warnings = study.warnings;
    warnings.insert(warnings.end(), run.warnings.begin(), run.warnings.end());
    return {run.verdict == verify::Verdict::Diverges ? Status::Diverges : status, {}, join(warnings, " | ")};
}

void add_misfit(ItemOutcome& outcome, const Misfit& misfit) {
    outcome.figures.insert(outcome.figures.end(), {{"chi2", misfit.chi2}, {"reduced_chi2", misfit.reduced_chi2}});
}

ItemOutcome fit_item(const Study& study, const FitOptions& options, const Target& target, const Control& control,
                     const fs::path& folder, const Stopwatch& watch) {
    const double build_seconds = watch.seconds();
    Results results = fit_study(study, target, options, control);
    write_fit(study, target, results, folder, {build_seconds, watch.seconds()});
    const FitSummary& fit = *results.fit;
    if (fit.outcome == fit::Outcome::Stopped) throw Stopped();
    ItemOutcome outcome =
        outcome_of(fit.outcome == fit::Outcome::Converged ? Status::Converged : Status::NotConverged, study, results);
    if (fit.coincidence) {
        outcome.figures.push_back({"gamma", *fit.coincidence});
    } else {
        add_misfit(outcome, fit.misfit);
    }
    for (const FittedParameter& parameter : fit.parameters)
        outcome.figures.push_back({parameter.name(), parameter.value, true, parameter.error});
    return outcome;
}

ItemOutcome run_curves(const Study& study, const Target& target, const Control& control, const fs::path& folder,
                       const Stopwatch& watch) {
    const double build_seconds = watch.seconds();
    Results results = run_study(study, target, control);
    for (std::string& warning : write_results(study, results, folder, {build_seconds, watch.seconds()}))
        results.warnings.push_back(std::move(warning));
    ItemOutcome outcome = outcome_of(Status::Done, study, results);
    if (const Misfit found = misfit(study, results); found.points > 0) add_misfit(outcome, found);
    return outcome;
}

ItemOutcome run_neurons(const Study& study, const Target& target, const Control& control, const fs::path& folder,
                        const Stopwatch& watch) {
    const double reading_seconds = watch.seconds();
    NetworkRun run(study, target, folder, {}, control);
    while (!run.is_finished()) {
        control.throw_if_stopped();
        run.advance();
    }
    run.conclude();
    ItemOutcome outcome = outcome_of(Status::Done, study, run.record());
    for (const network::Monitor& monitor : run.network().model->monitors) {
        if (monitor.kind == network::MonitorKind::Spikes)
            outcome.figures.push_back(
                {"spikes." + monitor.name, static_cast<double>(run.recorded(monitor.first_channel).shape()[0])});
    }
    run.write_results(folder, {reading_seconds + run.build_seconds(), watch.seconds()}, true);
    return outcome;
}

}  // namespace

ItemOutcome compute_item(const Batch& batch, const Item& item, const std::vector<double>& start, const Target& target,
                         const Control& control) {
    const Stopwatch watch;
    const fs::path folder = batch.folder / item.folder;
    try {
        const Study study = study_of(batch, item);
        check_result_folder(study, folder);
        refuse_to_overwrite_input(study, batch.folder / "table.csv");
        const std::string fingerprint = fingerprint_of_item(batch, item, study, start, target);
        ItemOutcome outcome = stored_outcome(study, folder);
        outcome.is_reused = outcome.fingerprint == fingerprint && outcome.status != Status::Diverges;
        if (outcome.is_reused) return outcome;

        // The mark goes first and comes back last, so that it never stands beside other results than its own.
        fs::remove(folder / "item.json");
        if (batch.fit) {
            FitOptions options = *batch.fit;
            options.start = start;
            outcome = fit_item(study, options, target, control, folder, watch);
        } else {
            outcome = (study.network ? run_neurons : run_curves)(study, target, control, folder, watch);
        }
        outcome.fingerprint = fingerprint;
        write_file(folder / "item.json", outcome_json(outcome));
        return outcome;
    } catch (const Stopped&) {
        return {};
    } catch (const std::bad_alloc&) {
        return failed(folder, "out of memory; use fewer threads");
    } catch (const std::runtime_error& error) {
        return failed(folder, error.what());
    }
}

}  // namespace concord::study
