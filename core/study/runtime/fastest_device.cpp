#include "core/study/runtime/fastest_device.hpp"

#include <fmt/core.h>

#include "core/base/stopwatch.hpp"

namespace concord::study {
namespace {

/// For all of the work, with the opening of the device and the compiling.
double seconds_on(const device::DeviceCatalogue& catalogue, const DeviceChoice& choice, const ExpectedWork& work,
                  const std::atomic<bool>& stop) {
    const Stopwatch watch;
    const OpenedDevice opened(catalogue, choice, &stop);
    Target target = opened.target(choice);
    target.spot_checks = false;
    const double each = work.study.time_sample(target, work.repeats, {&stop});
    return watch.seconds() + each * work.repeats;
}

std::vector<std::string> agreeing_devices(const device::DeviceCatalogue& catalogue, device::Precision precision,
                                          std::vector<std::string>& notes) {
    std::vector<std::string> ids;
    for (const device::DeviceInfo& info : catalogue.list().devices) {
        if (!info.is_external || (precision == device::Precision::Double && !info.has_double)) continue;
        const verify::Verdict verdict = verify::Verdicts::of_user().find(info, precision).verdict;
        if (verdict == verify::Verdict::Agrees) ids.push_back(info.id);
        if (verdict == verify::Verdict::Unchecked)
            notes.push_back(fmt::format(
                "{0} was passed over, since it has not been tested; run: concord-cli verify --quick --device {0}",
                info.id));
    }
    return ids;
}

}  // namespace

DeviceChoice with_fastest_device(DeviceChoice choice, const device::DeviceCatalogue& catalogue,
                                 const ExpectedWork& work, std::vector<std::string>& notes,
                                 const std::atomic<bool>& stop) {
    // One core does these in less time than a driver takes to start.
    constexpr double least_operations = 5e9;
    if (choice.id != automatic_device) return choice;
    choice.id = DeviceChoice().id;
    if (work.operations() < least_operations) return choice;
    const std::vector<std::string> others =
        agreeing_devices(catalogue, choice.precision.value_or(device::Precision::Double), notes);
    if (others.empty()) return choice;

    double least = seconds_on(catalogue, choice, work, stop);
    for (DeviceChoice other = choice; const std::string& id : others) {
        other.id = id;
        try {
            const double seconds = seconds_on(catalogue, other, work, stop);
            if (seconds < least) std::tie(least, choice) = std::pair{seconds, other};
        } catch (const ComputeError& error) {
            notes.push_back(fmt::format("{} was passed over: {}", id, error.what()));
        }
    }
    return choice;
}

}  // namespace concord::study
