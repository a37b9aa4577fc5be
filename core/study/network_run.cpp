#include "core/study/network_run.hpp"

#include <fmt/core.h>

#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/study/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

/// Long enough that waiting on a device costs nothing, short enough for a prompt stop.
constexpr double batch_seconds = 0.05;

std::string describe_infinite(const network::Network& network, const network::State& state) {
    for (std::size_t k = 0; k < state.values.size(); ++k) {
        const std::vector<double>& values = state.values[k];
        const auto found = std::find_if(values.begin(), values.end(), [](double value) { return std::isinf(value); });
        const network::Variable& variable = network.model->variables[k];
        if (found == values.end() || !variable.is_differential) continue;
        return fmt::format("{} of '{}' is infinite at index {}; check its equation, or shorten dt", variable.name,
                           network.model->populations[variable.population].name,
                           network.number_of(variable.population, static_cast<int>(found - values.begin())));
    }
    return "";
}

}  // namespace

NetworkRun::NetworkRun(const Study& study, const Target& target, const fs::path& folder, const fs::path& resumed,
                       const Control& control)
    : study_(study) {
    const network::Description& description = study.network->description;
    if (description.groups.empty())
        throw InputError({study.path.string()}, "the network has no neurons; add a [groups.NAME] table");
    record_.device = target.device.info();
    record_.precision = record_.device.choose(target.precision);
    record_.verdict = target.verdicts.find(record_.device, record_.precision).verdict;

    Stopwatch watch;
    const std::optional<Checkpoint> checkpoint =
        resumed.empty() ? std::nullopt : std::optional(Checkpoint(resumed, study.network->fingerprint));
    network_ = network::build(network::compile(description), usable_memory(), control);
    const std::optional<Progress> progress = checkpoint ? std::optional(checkpoint->progress(*network_)) : std::nullopt;
    recordings_.emplace(network_, folder);
    if (checkpoint && progress) {
        checkpoint->replay(*recordings_);
        recordings_->settle(progress->state.ticks);
    }
    build_seconds_ = watch.seconds();

    watch = {};
    simulation_.emplace(network_, target.device, record_.precision);
    if (progress) {
        simulation_->restore(progress->state);
        earlier_distrust_ = progress->distrust;
    }
    record_.compile_seconds = watch.seconds();
    if (record_.device.is_external && target.spot_checks && target.judge != nullptr)
        spot_check_.emplace(network_, *simulation_, *target.judge, record_.precision);
}

void NetworkRun::advance() {
    try {
        run_batch();
    } catch (const ComputeError& error) {
        failure_ = error.what();
        throw;
    }
}

void NetworkRun::run_batch() {
    int steps = batch_steps_;
    if (spot_check_) {
        spot_check_->check_if_due(record_.compute_seconds);
        steps = std::min(steps, spot_check_->steps_to_next());
    }
    const Stopwatch watch;
    const int first_step = simulation_->step();
    double writing = 0;
    const std::optional<network::Fault> fault =
        simulation_->run_batch(steps, [&](int channel, std::span<const double> records) {
            const Stopwatch write_watch;
            recordings_->append(channel, {reinterpret_cast<const char*>(records.data()), records.size_bytes()});
            writing += write_watch.seconds();
        });
    recordings_->settle(simulation_->ticks());
    const double seconds = watch.seconds();
    record_.compute_seconds += seconds - writing;
    write_seconds_ += writing;
    const double fitting = (simulation_->step() - first_step) * batch_seconds / (seconds + 1e-9);
    batch_steps_ = static_cast<int>(std::clamp(fitting, 1.0, std::min(8.0 * batch_steps_, 1e6)));

    if (!fault) return;
    if (spot_check_) spot_check_->check_fault(fault->step);
    if (record().failed_spot_check()) return;
    throw ComputeError(fault->describe(*network_->model) +
                       "; check its equation for 0/0 or a negative root, or shorten dt" +
                       (record_.precision == device::Precision::Single ? ", or use double precision" : ""));
}

double NetworkRun::time() const {
    return simulation_->step() * network_->model->dt();
}

double NetworkRun::part_done() const {
    return is_finished() ? 1 : time() / network_->model->duration;
}

void NetworkRun::conclude() {
    if (spot_check_ && !is_finished()) spot_check_->check_now();
    infinite_ = describe_infinite(*network_, simulation_->state());
}

std::string NetworkRun::distrust() const {
    if (spot_check_ && spot_check_->result().outcome == verify::SpotCheck::Outcome::Diverges)
        return mismatch_warning(record_.device, spot_check_->result());
    return record_.verdict == verify::Verdict::Diverges ? divergence_warning(record_.device, record_.precision)
                                                        : earlier_distrust_;
}

RunRecord NetworkRun::record() const {
    RunRecord record = record_;
    if (spot_check_) record.spot_check = spot_check_->result();
    if (const std::string warning = distrust(); !warning.empty()) {
        record.verdict = verify::Verdict::Diverges;
        record.warnings.push_back(warning == earlier_distrust_ ? "before the checkpoint, " + warning : warning);
    }
    for (const std::string& warning : {infinite_, failure_}) {
        if (!warning.empty()) record.warnings.push_back(warning);
    }
    return record;
}

void NetworkRun::save_checkpoint(const fs::path& path) {
    refuse_to_overwrite_input(study_, path);
    if (!failure_.empty()) throw ComputeError("a run that has failed cannot be saved: " + failure_);
    write_checkpoint(path, study_.network->fingerprint, *network_, {simulation_->state(), distrust()}, *recordings_);
}

void NetworkRun::write_results(const fs::path& folder, Timing timing, bool is_final) {
    const Stopwatch watch;
    check_result_folder(study_, folder);
    FileBatch batch;
    recordings_->add_files(batch, folder, is_final);
    const network::Model& model = *network_->model;
    Json particulars{{"complete", is_finished() && failure_.empty()},
                     {"time", time()},
                     {"synapses", Json::object()},
                     {"spikes", Json::object()}};
    for (std::size_t k = 0; k < model.populations.size(); ++k) {
        if (model.populations[k].is_synapses()) particulars["synapses"][model.populations[k].name] = network_->sizes[k];
    }
    for (const network::Monitor& monitor : model.monitors) {
        if (monitor.kind == network::MonitorKind::Spikes)
            particulars["spikes"][monitor.name] = recorded(monitor.first_channel).shape()[0];
    }
    particulars["seconds"]["write"] = write_seconds_ + watch.seconds();
    timing.total += watch.seconds();
    batch.add(folder / "run.json", run_json(record(), timing, particulars, study_.warnings));
    batch.commit();
}

}  // namespace concord::study
