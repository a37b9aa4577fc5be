#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/commands/opened_target.hpp"
#include "core/study/array_task.hpp"

namespace concord::app {

int array_command(const ArrayOptions& options) {
    const Stopwatch watch;
    const study::ArrayTask task =
        study::load_array_task({options.expression, options.inputs, options.out, options.report});
    const double build_seconds = watch.seconds();
    print_warnings(task.warnings);

    const OpenedTarget opened(options.device);
    const Control control{&catch_interrupt()};
    report_lost_files();
    const study::ArrayResults results = [&] {
        ProgressLine progress;
        return study::compute_array(task.formula, opened.target(),
                                    {control.stop, [&](double part) { progress.show_part(part); }});
    }();
    print_warnings(results.run.warnings);
    study::write_array_results(task, results, {build_seconds, watch.seconds()}, control);
    fmt::print("Wrote {} of shape {} to {} ({})\n", arrays::name_of(results.array.type),
               arrays::describe(results.array.shape()), options.out, results.run.device.id);
    return 0;
}

}  // namespace concord::app
