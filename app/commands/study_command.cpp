#include "app/commands/study_command.hpp"

#include "app/devices/all_devices.hpp"
#include "core/study/load.hpp"

namespace concord::app {

Computed compute_and_write(const StudyOptions& options, const Computation& computation) {
    const Stopwatch watch;
    Computed computed{study::load_study(options.study, options.overrides)};
    const double build_seconds = watch.seconds();
    print_warnings(computed.study.warnings);
    study::check_result_folder(computed.study, options.out);

    const device::DeviceCatalogue catalogue = all_devices();
    const auto& [id, precision, threads] = options.device;
    const std::unique_ptr<device::Device> opened = catalogue.open(id, threads);
    if (!opened->info().notice.empty()) print_warnings({opened->info().notice});
    const std::unique_ptr<device::Device> judge =
        opened->info().is_external ? catalogue.open_judge(id, threads) : nullptr;
    const study::Target target{*opened, device::precision_named(precision), judge.get(), !options.skips_spot_check,
                               verify::Verdicts::of_user()};
    {
        ProgressLine progress;
        computed.results = computation(computed.study, target, {&catch_interrupt()}, progress);
    }
    print_warnings(computed.results.warnings);
    study::write_results(computed.study, computed.results, options.out, {build_seconds, watch.seconds()});
    return computed;
}

}  // namespace concord::app
