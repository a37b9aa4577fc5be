#include "app/commands/run_network.hpp"

#include <fmt/core.h>

#include "app/commands/console.hpp"
#include "app/commands/opened_target.hpp"
#include "core/base/text.hpp"
#include "core/study/network_run.hpp"

namespace concord::app {
namespace {

namespace fs = std::filesystem;

void check_checkpoints(const study::Study& study, const fs::path& out, const CheckpointOptions& checkpoints) {
    if (checkpoints.every && checkpoints.file.empty()) throw InputError("--checkpoint-every needs --checkpoint FILE");
    refuse_folder(checkpoints.file);
    study::refuse_to_overwrite_input(study, checkpoints.file);
    std::vector<std::string> results = study::result_files(study);
    results.insert(results.end(), {"run.json", ""});
    for (const std::string& path : {checkpoints.file, checkpoints.resumed}) {
        for (const std::string& result : results) {
            if (!path.empty() && write_target(fs::path(path) / "") == write_target(out / result / ""))
                throw InputError({path}, "the results go here; give the checkpoint another name");
        }
    }
    study::refuse_to_replace_with_checkpoint(checkpoints.file);
    // Better now than after hours of work.
    if (!checkpoints.file.empty()) Spool(checkpoints.file).append(" ");
}

/// The run is worth more than its checkpoint, so a failure is only a warning.
bool try_to_save(study::NetworkRun& run, const fs::path& file, bool tells_failure) {
    try {
        if (const std::optional<fs::path> aside = run.keep_other_checkpoint(file))
            print_warnings({fmt::format("{} held a later state, or another network's, which is now in {}",
                                        file.string(), aside->string())});
        run.save_checkpoint(file);
        return true;
    } catch (const std::runtime_error& error) {
        if (tells_failure) print_warnings({fmt::format("the checkpoint was not saved: {}", error.what())});
        return false;
    }
}

void warn_of_disk(const study::Study& study, const fs::path& out) {
    const double needed = network::estimate(*study.network->model, usable_memory()).recorded_bytes;
    std::error_code unknown;
    const std::uintmax_t free = fs::space(out, unknown).available;
    if (unknown || needed <= static_cast<double>(free)) return;
    print_warnings(
        {fmt::format("the monitors will record {}, and the disk has {} free",
                     describe_bytes(static_cast<std::uint64_t>(std::min(needed, 1e19))), describe_bytes(free))});
}

}  // namespace

int run_network(const study::Study& study, const StudyOptions& options, const CheckpointOptions& checkpoints,
                const Stopwatch& watch) {
    const double reading_seconds = watch.seconds();
    check_checkpoints(study, options.out, checkpoints);
    const OpenedTarget opened(chosen_for(options.device, {study}), !options.skips_spot_check);
    std::optional<ProgressLine> progress(std::in_place);
    const Control control = progress->control();
    study::NetworkRun run(study, opened.target(), options.out, checkpoints.resumed, control);
    warn_of_disk(study, options.out);
    const network::Model& model = *run.network().model;
    control.begin("computing");
    bool is_saved = true;
    for (Stopwatch since_saved; !run.is_finished() && !control.is_stopped();) {
        run.advance();
        if (progress->is_due()) progress->show_part(run.part_done(), describe_layers(model, run.layer_values(false)));
        if (!checkpoints.every || since_saved.seconds() < *checkpoints.every) continue;
        is_saved = try_to_save(run, checkpoints.file, is_saved);
        since_saved = {};
    }
    progress.reset();
    run.conclude();
    const study::RunRecord record = run.record();
    is_saved = checkpoints.file.empty() || try_to_save(run, checkpoints.file, true);
    const std::vector<std::string> of_folder =
        run.write_results(options.out, {reading_seconds + run.build_seconds(), watch.seconds()}, true);
    print_warnings(record.warnings);
    print_warnings(of_folder);
    fmt::print("Wrote {}{} monitor(s) over {:.9g} s to {} ({}, {} precision)\n",
               model.layers.empty() ? "" : fmt::format("{} layer(s) and ", model.layers.size()), model.monitors.size(),
               run.time(), options.out, record.device.id, to_string(record.precision));
    if (const std::string layers = describe_layers(model, run.layer_values(false)); !layers.empty())
        fmt::print("At the end: {}\n", layers);
    if (!run.is_finished()) {
        fmt::print(stderr, "stopped at {:.9g} s of {:.9g} s{}\n", run.time(), model.duration,
                   checkpoints.file.empty() || !is_saved ? "" : "; go on with --resume " + checkpoints.file);
    }
    if (record.failed_spot_check()) return diverged_status;
    return run.is_finished() && is_saved ? 0 : 1;
}

}  // namespace concord::app
