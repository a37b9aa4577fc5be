#include "core/bench/tuner.hpp"

#include <algorithm>

#include "core/base/stopwatch.hpp"

namespace concord::bench {

int fastest_candidate(const device::Tunable& tunable, std::span<const double> seconds) {
    constexpr double noise = 0.03;
    const auto best = std::ranges::min_element(seconds);
    return tunable.candidates.at(*best < (1 - noise) * seconds[0] ? best - seconds.begin() : 0);
}

void tune(device::Device& device, device::Precision precision, const TuningRequest& request,
          const verify::Verdicts& verdicts, const Control& control) {
    constexpr double candidate_seconds = 0.04;
    if (!device.shape().is_gpu()) return;
    const Stopwatch watch;
    verify::TimedSettings timed = verdicts.find_settings(device.info(), precision);
    const std::vector<Workload> all = workloads(false);
    double last_trial = 0;
    for (const device::Tunable& tunable : device::tunables) {
        const std::string name(tunable.name);
        if (std::ranges::count(request.kinds, tunable.work) == 0 || (timed.contains(name) && !request.starts_afresh))
            continue;
        const Workload& workload = *std::ranges::find(all, tunable.work, &Workload::tunes);
        std::vector<double> seconds;
        for (const int candidate : tunable.candidates) {
            const double started = watch.seconds();
            if (started + last_trial > request.seconds) return;
            device::Settings trial = device.settings(precision);
            trial.*tunable.member = candidate;
            const device::SettingsInUse in_use(device, trial);
            seconds.push_back(
                seconds_for_each(workload.prepare(device, precision, control), candidate_seconds, control));
            last_trial = watch.seconds() - started;
        }
        timed[name] = device.settings(precision).*tunable.member = fastest_candidate(tunable, seconds);
        verdicts.store_settings(device.info(), precision, timed);
    }
}

}  // namespace concord::bench
