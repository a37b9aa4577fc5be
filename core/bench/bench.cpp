#include "core/bench/bench.hpp"

#include <cmath>

#include "core/bench/tuner.hpp"

namespace concord::bench {

Report run_bench(device::Device& device, device::Device& cpu, const Options& options, const verify::Verdicts& verdicts,
                 const Control& control) {
    Report report{device.info(), cpu.info(), cpu.workers().count(), options.is_quick};
    const std::vector<device::Precision> precisions =
        options.precision ? std::vector{report.device.choose(options.precision)} : report.device.precisions();
    const std::vector<Workload> all = workloads(options.is_quick);
    const double seconds = options.is_quick ? 0.05 : 0.4;
    const Control quiet{control.stop};
    TuningRequest request{.seconds = options.is_quick ? TuningRequest().seconds : INFINITY,
                          .starts_afresh = !options.is_quick};
    for (const device::Tunable& tunable : device::tunables) request.kinds.push_back(tunable.work);

    for (const device::Precision precision : precisions) {
        try {
            tune(device, precision, request, verdicts, quiet);
        } catch (const ComputeError& error) {
            report.warnings.push_back(std::string("the tuning was not finished: ") + error.what());
        }
        const Rates rates = measure_rates(device, precision, seconds, quiet);
        report.precisions.push_back({precision, rates, verdicts.find(report.device, precision).verdict,
                                     verdicts.find_settings(report.device, precision)});
        for (const Workload& workload : all) {
            const auto time_on = [&](device::Device& timed) {
                return seconds_for_each(workload.prepare(timed, precision, quiet), seconds, quiet);
            };
            const double own = time_on(device);
            report.timings.push_back({workload.name, workload.unit, precision, own,
                                      &device == &cpu ? own : time_on(cpu),
                                      workload.reals_moved * bytes_of(real_type(precision)) / own / rates.bytes,
                                      workload.operations / own / rates.operations});
            if (control.on_progress)
                control.on_progress(static_cast<double>(report.timings.size()) /
                                    static_cast<double>(precisions.size() * all.size()));
        }
    }
    return report;
}

}  // namespace concord::bench
