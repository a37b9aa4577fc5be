#include <fmt/core.h>

#include "app/commands/study_command.hpp"

namespace concord::app {

int run_command(const StudyOptions& options) {
    const Computed done =
        compute_and_write(options, [](const auto& loaded, const auto& target, Control control, ProgressLine& progress) {
            control.on_progress = [&](double part) { progress.show_part(part); };
            return study::run_study(loaded, target, control);
        });
    fmt::print("Wrote {} curve(s) to {} ({}, {} precision)\n", done.results.datasets.size(), options.out,
               done.results.device.id, to_string(done.results.precision));
    return done.results.failed_spot_check() ? diverged_status : 0;
}

}  // namespace concord::app
