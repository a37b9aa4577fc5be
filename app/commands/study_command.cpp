#include "app/commands/study_command.hpp"

#include <csignal>

#include "app/devices/all_devices.hpp"
#include "core/study/load.hpp"

namespace concord::app {
namespace {

std::atomic<bool> interrupted;  // a signal handler can reach nothing but a global

void on_interrupt(int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL);
}

}  // namespace

Computed compute_and_write(const StudyOptions& options, const Computation& computation) {
    const Stopwatch watch;
    Computed computed{study::load_study(options.study, options.overrides)};
    const double build_seconds = watch.seconds();
    print_warnings(computed.study.warnings);
    study::check_result_folder(computed.study, options.out);

    const std::unique_ptr<device::Device> opened = all_devices().open(options.device, options.threads);
    study::Target target{*opened};
    if (!options.precision.empty())
        target.precision = options.precision == "single" ? device::Precision::Single : device::Precision::Double;
    std::signal(SIGINT, on_interrupt);
    {
        ProgressLine progress;
        computed.results = computation(computed.study, target, {&interrupted}, progress);
    }
    print_warnings(computed.results.warnings);
    study::write_results(computed.study, computed.results, options.out, {build_seconds, watch.seconds()});
    return computed;
}

}  // namespace concord::app
