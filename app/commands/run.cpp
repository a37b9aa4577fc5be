#include <fmt/core.h>

#include "app/commands/console.hpp"
#include "app/commands/opened_target.hpp"
#include "app/commands/run_network.hpp"
#include "app/commands/study_command.hpp"

namespace concord::app {

int run_command(const StudyOptions& options, const CheckpointOptions& checkpoints) {
    const bool has_checkpoints = !checkpoints.file.empty() || checkpoints.every || !checkpoints.resumed.empty();
    if (options.is_batch() && has_checkpoints)
        throw InputError("a batch has no checkpoints; run it again to go on from its last item");
    if (options.is_batch()) return batch_command(options, std::nullopt);
    const Stopwatch watch;
    const study::Study loaded = open_study(options);
    if (loaded.network) return run_network(loaded, options, checkpoints, watch);
    if (has_checkpoints)
        throw InputError({options.study}, "only a network has checkpoints; leave out --checkpoint and --resume");
    const double build_seconds = watch.seconds();
    const OpenedTarget opened(chosen_for(options.device, {loaded}), !options.skips_spot_check);
    std::optional<ProgressLine> progress(std::in_place);
    const study::Results results = study::run_study(loaded, opened.target(), progress->control());
    progress.reset();
    print_warnings(results.warnings);
    print_warnings(study::write_results(loaded, results, options.out, {build_seconds, watch.seconds()}));
    fmt::print("Wrote {} curve(s) to {} ({}, {} precision)\n", results.datasets.size(), options.out, results.device.id,
               to_string(results.precision));
    return results.failed_spot_check() ? diverged_status : 0;
}

}  // namespace concord::app
