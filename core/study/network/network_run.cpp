#include "core/study/network/network_run.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/base/bytes.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/network/wiring/doubts.hpp"
#include "core/network/wiring/layer_values.hpp"
#include "core/network/wiring/whole_numbers.hpp"
#include "core/study/network/wide_network.hpp"
#include "core/study/task/expected_work.hpp"
#include "core/study/task/result_folder.hpp"
#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

/// Long enough that waiting on a device costs nothing, short enough for a prompt stop.
constexpr double batch_seconds = 0.05;

constexpr const char* runaway_advice =
    "the layers have run away, so lengthen tau, or make the weights or their rate smaller";

/// It has no equations of the user's.
bool is_built_in(const network::Model& model, const network::Population& population) {
    return population.holds_weights ||
           (population.layer >= 0 && model.layers[population.layer].kind != network::LayerKind::Equations);
}

void add_layers(Json& particulars, const network::Model& model, const LayerValues& values) {
    const auto as_json = [](network::Extremes extremes) {
        return Json{{"min", extremes.least}, {"max", extremes.greatest}};
    };
    particulars["weights"] = Json::object();
    for (std::size_t k = 0; k < model.connections.size(); ++k) {
        if (!model.connections[k].owns_weights()) continue;
        const std::vector<network::Extremes> arbors = extremes_of(model.connections[k].geometry, values.weights[k]);
        Json& entry = particulars["weights"][model.connections[k].name] = as_json(overall(arbors));
        for (const network::Extremes arbor : arbors) entry["arbors"].push_back(as_json(arbor));
    }
    for (int layer = 0; layer < std::ssize(model.layers); ++layer) {
        const LayerSummary summary = LayerSummary::of(model, values, layer);
        Json& entry = particulars["layers"][model.populations[model.layers[layer].population].name];
        entry["active"] = summary.active;
        if (summary.error) entry["error"] = *summary.error;
    }
}

std::string describe_infinite(const network::Network& network, const network::State& state) {
    for (std::size_t k = 0; k < state.values.size(); ++k) {
        const std::vector<double>& values = state.values[k];
        const auto found = std::find_if(values.begin(), values.end(), [](double value) { return std::isinf(value); });
        const network::Variable& variable = network.model->variables[k];
        const network::Population& population = network.model->populations[variable.population];
        if (found == values.end() || !(variable.is_differential || population.is_layered())) continue;
        return fmt::format(
            "{} of '{}' is infinite at index {}; {}", variable.name, population.name,
            network.number_of(variable.population, static_cast<int>(found - values.begin())),
            is_built_in(*network.model, population) ? runaway_advice : "check its equation, or shorten dt");
    }
    return "";
}

/// Sparse coding leaves less than its input over, and no layer's activity is a billion times every input's.
std::string describe_runaway(const network::Model& model, const LayerValues& values) {
    const auto greatest_of = [&](int layer) {
        double greatest = 0;
        for (const double value : values.activities[layer]) greatest = std::max(greatest, std::abs(value));
        return greatest;
    };
    double of_inputs = 1;
    for (int layer = 0; layer < std::ssize(model.layers); ++layer) {
        if (model.layers[layer].kind == network::LayerKind::Input) of_inputs = std::max(of_inputs, greatest_of(layer));
    }
    for (int layer = 0; layer < std::ssize(model.layers); ++layer) {
        const network::Population& population = model.populations[model.layers[layer].population];
        const double error = LayerSummary::of(model, values, layer).error.value_or(0);
        if (error > 10)
            return fmt::format("the run has diverged: '{}' is {:.3g} times as large as what it is the error of; {}",
                               population.name, error, runaway_advice);
        if (is_built_in(model, population) && greatest_of(layer) > 1e9 * of_inputs)
            return fmt::format("the run has diverged: '{}' has reached {:.3g}; {}", population.name, greatest_of(layer),
                               runaway_advice);
    }
    return "";
}

/// The fit's record, with what the run at its values adds.
RunRecord after_fit(RunRecord fit, const RunRecord& run) {
    if (run.verdict == verify::Verdict::Diverges) fit.verdict = run.verdict;
    if (run.failed_spot_check()) fit.spot_check = run.spot_check;
    for (const std::string& warning : run.warnings) {
        if (std::ranges::count(fit.warnings, warning) == 0) fit.warnings.push_back(warning);
    }
    return fit;
}

}  // namespace

NetworkRun::NetworkRun(const NetworkStudy& study, const Target& target, const fs::path& folder, const fs::path& resumed,
                       const Control& control)
    : study_(study) {
    const network::Description& description = study.description;
    if (description.groups.empty() && description.layers.empty())
        throw InputError({study.path.string()},
                         "the network has no neurons; add a [groups.NAME] or a [layers.NAME] table");
    record_.device = target.device.info();
    record_.precision = record_.device.choose(target.precision);
    record_.verdict = target.verdicts.find(record_.device, record_.precision).verdict;

    Stopwatch watch;
    const std::optional<Checkpoint> checkpoint =
        resumed.empty() ? std::nullopt : std::optional(Checkpoint(resumed, study.fingerprint));
    network_ = network::build(network::compile(description), usable_memory(), control);
    const std::optional<Progress> progress = checkpoint ? std::optional(checkpoint->progress(*network_)) : std::nullopt;
    recordings_.emplace(network_, folder);
    if (checkpoint && progress) {
        checkpoint->replay(*recordings_);
        recordings_->settle(progress->state.ticks);
    }
    build_seconds_ = watch.seconds();

    watch = {};
    device::Device* device = &target.device;
    record_.warnings = network::excessive_rates(*network_);
    if (const auto group =
            record_.precision == device::Precision::Single ? network::with_large_integers(*network_) : std::nullopt) {
        if (!record_.device.has_double && target.reference != nullptr) device = target.reference;
        record_.device = device->info();
        record_.precision = record_.device.has_double ? device::Precision::Double : device::Precision::Single;
        record_.verdict = target.verdicts.find(record_.device, record_.precision).verdict;
        record_.warnings.push_back(
            fmt::format("the integers of '{}' may pass 2^24, which single precision cannot hold, so {}", *group,
                        record_.device.has_double ? "the study ran in double precision on " + record_.device.id
                                                  : "they may be wrong"));
    } else {
        tune_if_worthwhile(target, {study}, control);
    }
    simulation_.emplace(network_, *device, record_.precision);
    if (progress) {
        simulation_->restore(progress->state);
        earlier_distrust_ = progress->distrust;
    }
    for (std::string& warning : network::serial_warnings(*network_, device->shape()))
        record_.warnings.push_back(std::move(warning));
    record_.compile_seconds = watch.seconds();
    if (record_.device.is_external && target.spot_checks && target.reference != nullptr)
        spot_check_.emplace(network_, *simulation_, *target.reference, record_.precision);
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
            recordings_->append(channel, as_chars(records));
            writing += write_watch.seconds();
        });
    recordings_->settle(simulation_->ticks());
    const double seconds = watch.seconds();
    record_.compute_seconds += seconds - writing;
    write_seconds_ += writing;
    const double fitting = (simulation_->step() - first_step) * batch_seconds / (seconds + 1e-9);
    // With few lengths, the device replays what it has recorded.
    batch_steps_ = static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp(fitting, 1.0, std::min(8.0 * batch_steps_, 1e6)))));

    if (!fault) return;
    if (spot_check_) spot_check_->check_fault(fault->step);
    if (spot_check_ && spot_check_->result().outcome == verify::SpotCheck::Outcome::Diverges) return;
    const network::Model& model = *network_->model;
    if (is_built_in(model, model.populations[model.variables[fault->variable].population]))
        throw ComputeError(fault->describe(model) + "; " + runaway_advice);
    throw ComputeError(fault->describe(model) + "; check its equation for 0/0 or a negative root, or shorten dt" +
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
    const network::State state = simulation_->state();
    doubts_.clear();
    if (record_.precision == device::Precision::Single)
        doubts_ = network::lost_changes(*network_, state.values, simulation_->step());
    std::string runaway = describe_infinite(*network_, state);
    if (runaway.empty()) runaway = describe_runaway(*network_->model, layer_values(false));
    if (!runaway.empty()) doubts_.push_back(runaway);
}

std::vector<NamedArray> NetworkRun::arrays() {
    const network::Model& model = *network_->model;
    const auto unit_of = [](const language::Dimension& dimension) {
        return dimension == language::dimensionless ? "" : symbol_of(dimension);
    };
    std::vector<NamedArray> all;
    for (int k = 0; k < std::ssize(model.channels); ++k) {
        const network::Channel& channel = model.channels[k];
        const network::Monitor& monitor = model.monitors[channel.monitor];
        const bool is_state = monitor.kind == network::MonitorKind::State;
        const bool is_rate = monitor.kind == network::MonitorKind::Rate;
        all.push_back({monitor.name + (is_state ? "." + channel.variable : ""), recorded(k),
                       is_state ? unit_of(channel.dimension) : (is_rate ? "Hz" : "s")});
        const auto is_time = [&](const network::Channel& other) {
            return other.monitor == channel.monitor && other.variable == "t";
        };
        if (k != monitor.first_channel || (!is_state && !is_rate) || std::ranges::any_of(model.channels, is_time))
            continue;
        std::vector<double> times(all.back().values.shape().back());
        for (int tick = 0; tick < std::ssize(times); ++tick) times[tick] = model.clocks[monitor.clock].time_of(tick);
        all.push_back({monitor.name + ".t", arrays::Array::of(times, {std::ssize(times)}), "s"});
    }
    const LayerValues values = layer_values(true);
    for (std::size_t k = 0; k < model.layers.size(); ++k) {
        const auto [rows, columns, features] = model.layers[k].extent;
        all.push_back({model.populations[model.layers[k].population].name + ".A",
                       arrays::Array::of(values.activities[k], {model.batch, rows, columns, features})});
    }
    for (std::size_t k = 0; k < model.connections.size(); ++k) {
        const network::Connection& connection = model.connections[k];
        if (connection.owns_weights())
            all.push_back(
                {connection.name + ".weights", arrays::Array::of(values.weights[k], connection.geometry.shape())});
    }
    return all;
}

std::vector<std::pair<std::string, double>> NetworkRun::figures() const {
    std::vector<std::pair<std::string, double>> counts;
    for (const network::Monitor& monitor : network_->model->monitors) {
        if (monitor.kind == network::MonitorKind::Spikes)
            counts.emplace_back("spikes." + monitor.name, recorded(monitor.first_channel).shape()[0]);
    }
    return counts;
}

std::string NetworkRun::summary() const {
    const network::Model& model = *network_->model;
    return fmt::format("{}{} monitor(s) over {:.9g} s",
                       model.layers.empty() ? "" : fmt::format("{} layer(s) and ", model.layers.size()),
                       model.monitors.size(), time());
}

std::string NetworkRun::position() const {
    return fmt::format("{:.9g} s of {:.9g} s", time(), network_->model->duration);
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
    record.warnings.insert(record.warnings.end(), doubts_.begin(), doubts_.end());
    if (!failure_.empty()) record.warnings.push_back((fitted ? "at the fitted values, " : "") + failure_);
    return fitted ? after_fit(*fitted, record) : record;
}

std::optional<fs::path> NetworkRun::save_checkpoint(const fs::path& path, bool keeps_other) {
    refuse_to_overwrite_input(study_, path);
    if (!failure_.empty()) throw ComputeError("a run that has failed cannot be saved: " + failure_);
    std::optional<fs::path> aside =
        keeps_other ? keep_other_checkpoint(path, study_.fingerprint, simulation_->step()) : std::nullopt;
    write_checkpoint(path, study_.fingerprint, *network_, {simulation_->state(), distrust()}, *recordings_);
    return aside;
}

std::vector<std::string> NetworkRun::write_results(const fs::path& folder, Timing timing, bool is_final) {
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
    if (!model.layers.empty()) {
        const LayerValues values = layer_values(true);
        add_layer_files(batch, folder, model, values);
        add_layers(particulars, model, values);
    }
    particulars["seconds"]["write"] = write_seconds_ + watch.seconds();
    timing.build += build_seconds_;
    timing.total += watch.seconds();
    const RunRecord whole = record();
    if (fitted) add_fit_files(batch, folder, *fitted->fit, whole);
    return commit_results(batch, folder, run_json(whole, timing, particulars, study_.warnings));
}

std::unique_ptr<Task> NetworkStudy::start_run(const Target& target, const TaskRequest& request,
                                              const Control& control) const {
    if (request.folder.empty()) Recordings::require_memory(estimate_work().recorded_bytes);
    return std::make_unique<NetworkRun>(*this, target, request.folder, request.resumed, control);
}

std::unique_ptr<Task> NetworkStudy::run_at(const Results& fitted, const Target& target, const fs::path& folder) const {
    fit::Point values;
    for (const FittedParameter& parameter : fitted.fit->parameters) values.push_back(parameter.value);
    NetworkStudy at_best = *this;
    at_best.description = with_constants(*this, *std::get<0>(fit), {&values, 1});
    auto run = std::make_unique<NetworkRun>(at_best, target, folder);
    try {
        while (!run->is_finished()) run->advance();
    } catch (const ComputeError&) {
        // The fit is still worth keeping, and the run's record has the cause.
    }
    run->conclude();
    run->fitted = std::make_shared<const Results>(fitted);
    return run;
}

}  // namespace concord::study
