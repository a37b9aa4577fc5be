#include "app/commands/study_command.hpp"

#include "app/commands/opened_target.hpp"
#include "core/study/load.hpp"

namespace concord::app {

Computed compute_and_write(const StudyOptions& options, const Computation& computation) {
    const Stopwatch watch;
    Computed computed{study::load_study(options.study, options.overrides)};
    const double build_seconds = watch.seconds();
    print_warnings(computed.study.warnings);
    study::check_result_folder(computed.study, options.out);

    const OpenedTarget opened(options.device);
    {
        ProgressLine progress;
        computed.results =
            computation(computed.study, opened.target(!options.skips_spot_check), {&catch_interrupt()}, progress);
    }
    print_warnings(computed.results.warnings);
    study::write_results(computed.study, computed.results, options.out, {build_seconds, watch.seconds()});
    return computed;
}

}  // namespace concord::app
