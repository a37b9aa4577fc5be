#include "app/commands/study_command.hpp"

#include "app/commands/opened_target.hpp"
#include "core/study/load.hpp"

namespace concord::app {

study::Study open_study(const StudyOptions& options) {
    study::Study study = study::load_study(options.study, options.overrides);
    print_warnings(study.warnings);
    study::check_result_folder(study, options.out);
    return study;
}

Computed compute_and_write(study::Study study, const StudyOptions& options, const Stopwatch& watch,
                           const Computation& computation) {
    Computed computed{std::move(study)};
    const double build_seconds = watch.seconds();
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
