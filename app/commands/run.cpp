#include <fmt/core.h>

#include "app/commands/run_network.hpp"
#include "app/commands/study_command.hpp"

namespace concord::app {

int run_command(const StudyOptions& options, const CheckpointOptions& checkpoints) {
    const Stopwatch watch;
    study::Study opened = open_study(options);
    if (opened.network) return run_network(opened, options, checkpoints, watch);
    if (!checkpoints.file.empty() || checkpoints.every || !checkpoints.resumed.empty())
        throw InputError({options.study}, "only a network has checkpoints; leave out --checkpoint and --resume");
    const Computed done =
        compute_and_write(std::move(opened), options, watch,
                          [](const auto& loaded, const auto& target, Control control, ProgressLine& progress) {
                              control.on_progress = [&](double part) { progress.show_part(part); };
                              return study::run_study(loaded, target, control);
                          });
    fmt::print("Wrote {} curve(s) to {} ({}, {} precision)\n", done.results.datasets.size(), options.out,
               done.results.device.id, to_string(done.results.precision));
    return done.results.failed_spot_check() ? diverged_status : 0;
}

}  // namespace concord::app
