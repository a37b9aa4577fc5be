#include "core/study/fastest_device.hpp"

#include <fmt/core.h>

#include "core/base/stopwatch.hpp"
#include "core/bench/workloads.hpp"
#include "core/network/run/simulation.hpp"
#include "core/study/study_calculator.hpp"

namespace concord::study {
namespace {

/// Times a little of the study's own work.
class Probe {
public:
    Probe(const ExpectedWork& work, const std::atomic<bool>& stop) : work_(work), control_{&stop} {
        if (work.study.network)
            network_ = network::build(network::compile(work.study.network->description), usable_memory(), control_);
    }

    /// For all of it, with the opening of the device and the compiling.
    double seconds_on(const device::DeviceCatalogue& catalogue, const DeviceChoice& choice) const {
        const Stopwatch watch;
        const OpenedDevice opened(catalogue, choice, control_.stop);
        Target target = opened.target(choice);
        target.spot_checks = false;
        const double each = network_ ? seconds_of_run(target) : seconds_of_curves(target);
        return watch.seconds() + each * work_.repeats;
    }

private:
    static constexpr double probe_seconds = 0.1;

    double seconds_of_run(const Target& target) const {
        network::Simulation simulation(network_, target.device, target.device.info().choose(target.precision));
        const network::State start = simulation.state();
        const auto repeat = [&](int steps) {
            if (simulation.is_finished()) simulation.restore(start);
            simulation.run_until(simulation.step() + steps, [](int, std::span<const double>) {});
        };
        const auto steps = static_cast<double>(network_->model->ticks(0));
        return bench::seconds_for_each(repeat, probe_seconds, control_, static_cast<int>(steps / 4) + 1) * steps;
    }

    /// With fewer points for one long evaluation, so that the probe is a small part of the work.
    double seconds_of_curves(const Target& target) const {
        const std::size_t stride = work_.repeats < 20 ? 16 : 1;
        Study sample = work_.study;
        double share = 1;
        for (Dataset& dataset : sample.datasets) {
            if (stride == 1 || dataset.points.is_sesans()) continue;
            const scattering::Points all = std::exchange(dataset.points, {});
            for (std::size_t i = 0; i < all.q.size(); i += stride) dataset.points.add_from(all, i);
            share = static_cast<double>(dataset.points.q.size()) / static_cast<double>(all.q.size());
        }
        const Resolver::Resolved resolved = Resolver(sample).resolve();
        StudyCalculator calculator(sample, target, resolved, control_);
        const auto repeat = [&](int times) {
            for (int k = 0; k < times; ++k) calculator.evaluate(resolved);
        };
        return bench::seconds_for_each(repeat, probe_seconds, control_) / share;
    }

    const ExpectedWork& work_;
    Control control_;
    std::shared_ptr<const network::Network> network_;
};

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

    const Probe probe(work, stop);
    double least = probe.seconds_on(catalogue, choice);
    for (DeviceChoice other = choice; const std::string& id : others) {
        other.id = id;
        try {
            const double seconds = probe.seconds_on(catalogue, other);
            if (seconds < least) std::tie(least, choice) = std::pair{seconds, other};
        } catch (const ComputeError& error) {
            notes.push_back(fmt::format("{} was passed over: {}", id, error.what()));
        }
    }
    return choice;
}

}  // namespace concord::study
