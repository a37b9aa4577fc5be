#include <fmt/core.h>

#include "app/commands/console.hpp"
#include "app/commands/devices_in_use.hpp"
#include "app/devices/all_devices.hpp"
#include "core/bench/summary.hpp"

namespace concord::app {

int bench_command(const DeviceOptions& options, bool is_quick, bool as_json) {
    require_named_device(options);
    study::Runtime runtime = runtime_for(options);
    const study::Target target = open_target(runtime);
    const std::string cpu_id = DeviceOptions().id;
    const auto cpu = target.device.info().id == cpu_id ? nullptr : all_devices().open(cpu_id, options.threads);
    std::optional<ProgressLine> progress(std::in_place);
    const bench::Report report =
        bench::run_bench(target.device, cpu ? *cpu : target.device, {is_quick, target.precision}, target.verdicts,
                         {&catch_interrupt(), [&](double part) { progress->show_part(part); }});
    progress.reset();
    print_warnings(report.warnings);
    if (as_json) {
        fmt::print("{}", bench::report_json(report));
        return 0;
    }
    fmt::print("{} ({}){}, with {} thread(s) of the processor\n", report.device.id, report.device.name,
               cpu ? " beside cpu" : "", report.threads);
    for (const std::string& line : bench::describe_rates(report)) fmt::print("{}\n", line);
    fmt::print("\n");
    print_table(bench::table_of(report));
    fmt::print("\n{}\n", bench::advice(report));
    return 0;
}

}  // namespace concord::app
