#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/commands/devices_in_use.hpp"
#include "core/study/array/array_task.hpp"

namespace concord::app {

int array_command(const ArrayOptions& options) {
    const Stopwatch watch;
    study::ArrayRequest request{options.expression, options.inputs, options.out, options.report, options.order == "F"};
    if (!options.byte_order.empty())
        request.byte_order = options.byte_order == "big" ? std::endian::big : std::endian::little;
    const study::ArrayTask task = study::load_array_task(request);
    const double build_seconds = watch.seconds();
    print_warnings(task.warnings);

    // "auto" is the CPU: one pass over an array takes it less time than sending the array to a card and back.
    study::Runtime runtime = runtime_for(options.device);
    const study::Target target = open_target(runtime);
    const Control control{&catch_interrupt()};
    report_lost_files();
    const study::ArrayResults results = [&] {
        ProgressLine progress;
        return study::compute_array(task.formula, request.is_fortran_order, target,
                                    {control.stop, [&](double part) { progress.show_part(part); }});
    }();
    print_warnings(results.run.warnings);
    study::write_array_results(task, results, {build_seconds, watch.seconds()}, control);
    fmt::print("Wrote {} of shape {} to {} ({})\n", arrays::name_of(results.array.type),
               arrays::describe(results.array.shape()), options.out, results.run.device.id);
    return 0;
}

}  // namespace concord::app
