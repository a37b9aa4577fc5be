#include "core/network/run/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/network/kernels/stages.hpp"
#include "core/network/manycore/manycore.hpp"
#include "core/network/multicore/multicore.hpp"
#include "core/network/run/launcher.hpp"

namespace concord::network {
namespace {

const Mapping& mapping_for(const device::Shape& shape) {
    static const Multicore multicore;
    static const Manycore manycore;
    if (shape.kind == device::Shape::Kind::Multicore) return multicore;
    return manycore;
}

bool is_watched(const Model& model, int group) {
    return std::any_of(model.monitors.begin(), model.monitors.end(), [&](const Monitor& monitor) {
        return monitor.kind != MonitorKind::State && monitor.source.population == group;
    });
}

/// So that even a spike from every neuron in every step fits the log.
Tuning with_fitting_turns(const Network& network, Tuning tuning) {
    const std::size_t logged_spike_limit = std::min<std::uint64_t>(1 << 24, tuning.shape.largest_buffer / sizeof(int));
    const Model& model = *network.model;
    std::size_t limit = tuning.turn_limit;
    std::size_t row_bytes = 1;
    for (const Channel& channel : model.channels) {
        const Monitor& monitor = model.monitors[channel.monitor];
        if (monitor.kind == MonitorKind::State) {
            row_bytes += sizeof(double) * network.recorded[channel.monitor].count;
        } else {
            limit = std::min<std::size_t>(limit, logged_spike_limit / network.sizes[monitor.source.population]);
        }
    }
    tuning.turn_limit = static_cast<int>(std::max<std::size_t>(std::min(limit, tuning.record_bytes / row_bytes), 1));
    return tuning;
}

std::vector<double> spike_records(const Model& model, const Monitor& monitor, const std::vector<Spike>& spikes,
                                  int first_step, int steps) {
    const bool is_rate = monitor.kind == MonitorKind::Rate;
    std::vector<double> records(is_rate ? steps : 0);
    for (const auto [step, index] : spikes) {
        if (index < monitor.source.first || index >= monitor.source.end() || step < first_step ||
            step >= first_step + steps)
            continue;
        if (is_rate) {
            ++records[step - first_step];
        } else {
            records.insert(records.end(), {step * model.dt(), static_cast<double>(index - monitor.source.first)});
        }
    }
    for (int k = 0; is_rate && k < steps; ++k) records[k] = records[k] / model.dt() / monitor.source.size;
    return records;
}

}  // namespace

class Simulation::ComputeThread {
public:
    ComputeThread(const std::shared_ptr<const Network>& network, device::Device& device, device::Precision precision,
                  const Tuning& tuning)
        : store(network, device, precision, with_fitting_turns(*network, tuning), mapping_for(tuning.shape)),
          ticks(network->model->clocks.size()),
          model_(*network->model),
          turn_limit_(store.tuning().turn_limit),
          outputs_(model_.channels.size()),
          stages_(all_stages()),
          launcher_(store, stages_) {}

    std::optional<Fault> run_batch(int steps, const Recorder& recorder) {
        const int first_step = ticks[0];
        const Timetable table = next_timetable(model_, ticks, steps, turn_limit_);
        launcher_.launch(table);
        download(table);
        hand_over(table, first_step, recorder);
        note_faults(table);
        const auto may_fault_later = [](const Stage& stage) { return stage.is_deferred && stage.faults != nullptr; };
        if (ticks[0] >= model_.ticks(0) && std::ranges::any_of(stages_, may_fault_later)) finish_step();
        return std::exchange(fault_, std::nullopt);
    }

    /// What the last step left for the next. It comes before the host reads a variable.
    void finish_step() {
        if (launcher_.launch_deferred(ticks[0])) note_faults({{{{ticks[0], ticks[0]}}}});
    }

    void start_afresh() {
        launcher_.start_afresh();
        fault_.reset();
    }

    Store store;
    SpikeQueues queues;
    std::vector<int> ticks;

private:
    Stages all_stages() {
        for (int group = 0; group < std::ssize(model_.populations); ++group) {
            if (model_.populations[group].spikes)
                queues.try_emplace(group, store, group, is_watched(model_, group) ? turn_limit_ : 0);
        }
        Stages all;
        for (int operation = 0; operation < std::ssize(model_.schedule); ++operation)
            std::ranges::move(stages_of(operation), std::back_inserter(all));
        return all;
    }

    Stages stages_of(int number) {
        const Operation& operation = model_.schedule[number];
        const Population& population = model_.populations[operation.population];
        switch (operation.kind) {
            case Operation::Kind::Each: return each_stages(store, queues, number);
            case Operation::Kind::Shared: return {shared_stage(store, number)};
            case Operation::Kind::Generate: return {generate_stage(store, queues.at(operation.population), number)};
            case Operation::Kind::Reset:
                return {store.mapping().reset_stage(store, queues.at(operation.population), number)};
            case Operation::Kind::Pathway:
                return store.mapping().pathway_stages(store, queues.at(population.end(operation.side).population),
                                                      number);
            case Operation::Kind::Sum: return sum_stages(store, number);
            case Operation::Kind::Show: return {show_stage(store, number)};
            case Operation::Kind::Remember: return {remember_stage(store, number)};
            case Operation::Kind::Deliver: return delivery_stages(store, number);
            case Operation::Kind::Learn: return learning_stages(store, number);
            case Operation::Kind::Summarize: return summary_stages(store, number);
            default: break;
        }
        std::vector<Buffer*> outputs;
        for (std::size_t channel = 0; channel < outputs_.size(); ++channel) {
            if (model_.channels[channel].monitor != operation.monitor) continue;
            outputs_[channel] =
                &store.blank(store.real(), padded(store.network().recorded[operation.monitor].count * turn_limit_));
            outputs.push_back(outputs_[channel]);
        }
        return record_stages(store, number, outputs);
    }

    /// All that the host reads of a batch comes after one wait.
    void download(const Timetable& table) {
        device::Commands commands;
        for (const auto& [group, queue] : queues)
            std::ranges::copy(queue.log_downloads(), std::back_inserter(commands.downloads));
        for (int channel = 0; channel < std::ssize(outputs_); ++channel) {
            const std::size_t turns = table.turns[model_.monitors[model_.channels[channel].monitor].clock].size();
            if (outputs_[channel] != nullptr)
                commands.downloads.push_back({outputs_[channel], turns * record_size(store.network(), channel)});
        }
        for (const Stage& stage : stages_) {
            if (stage.faults != nullptr) commands.downloads.push_back({stage.faults, 1});
        }
        commands.downloads.empty() ? store.device().wait() : store.device().submit(commands);
    }

    void hand_over(const Timetable& table, int first_step, const Recorder& recorder) {
        std::map<int, std::vector<Spike>> spikes;
        for (auto& [group, queue] : queues) spikes[group] = queue.take_log(first_step);
        for (int channel = 0; channel < std::ssize(outputs_); ++channel) {
            const Monitor& monitor = model_.monitors[model_.channels[channel].monitor];
            const std::size_t turns = table.turns[monitor.clock].size();
            const std::size_t count = turns * record_size(store.network(), channel);
            if (monitor.kind != MonitorKind::State) {
                recorder(channel, spike_records(model_, monitor, spikes[monitor.source.population], first_step,
                                                static_cast<int>(turns)));
            } else if (store.real() == kernel::Type::Float64) {
                recorder(channel, outputs_[channel]->read_front<double>(count));
            } else {
                const std::span<const float> narrow = outputs_[channel]->read_front<float>(count);
                recorder(channel, std::vector<double>(narrow.begin(), narrow.end()));
            }
        }
    }

    /// Nothing for an entry that a faulty device made up.
    std::optional<Fault> fault_of(const Stage& stage, const Timetable& table, std::span<const int> entry) const {
        const Operation& operation = model_.schedule[stage.operation];
        const Network& network = store.network();
        const auto is_within = [](int place, std::size_t size) { return place >= 0 && std::cmp_less(place, size); };
        if (!is_within(operation.clock, table.turns.size()) ||
            !is_within(entry[0], table.turns[operation.clock].size()) || !is_within(entry[2], stage.writes.size()))
            return std::nullopt;
        const Write& write = stage.writes[entry[2]];
        Fault fault{table.turns[operation.clock][entry[0]].step - (stage.is_deferred ? 1 : 0), write.variable,
                    entry[1]};
        if (stage.names_neurons || !is_within(entry[1], network.sizes[operation.population])) return fault;
        fault.index = network.element_at(operation.population, entry[1], write.side);
        return fault;
    }

    void note_faults(const Timetable& table) {
        std::optional<Fault>& first = fault_;
        for (const Stage& stage : stages_) {
            const int count = stage.faults == nullptr ? 0 : stage.faults->read_front<int>(1)[0];
            if (count == 0) continue;
            const std::span<const int> log = stage.faults->read<int>();
            const int earlier_stages = first ? first->step : step_limit + 1;
            for (int k = 0; k < (count < 0 ? fault_limit : std::min(count, fault_limit)); ++k) {
                const std::optional<Fault> fault = fault_of(stage, table, log.subspan(1 + k * fault_size, fault_size));
                if (!fault || fault->step >= earlier_stages) continue;
                if (!first || std::tie(fault->step, fault->index) < std::tie(first->step, first->index)) first = fault;
            }
            stage.faults->write<int>()[0] = 0;
        }
    }

    const Model& model_;
    int turn_limit_;
    /// For each channel of a state monitor.
    std::vector<Buffer*> outputs_;
    Stages stages_;
    StepLauncher launcher_;
    /// The first that has not been reported.
    std::optional<Fault> fault_;
};

std::string Fault::describe(const Model& model) const {
    const Variable& faulty = model.variables[variable];
    const Population& population = model.populations[faulty.population];
    const char* kind = population.is_synapses() ? "synapses" : "group";
    if (population.is_layered()) kind = population.holds_weights ? "connection" : "layer";
    return fmt::format("{} of {} '{}' turned NaN at index {}, t = {:.9g} s", faulty.name, kind, population.name, index,
                       step * model.dt());
}

Simulation::Simulation(const std::shared_ptr<const Network>& network, device::Device& device,
                       device::Precision precision, std::optional<Tuning> tuning)
    : engine_(std::make_unique<ComputeThread>(network, device, precision,
                                              tuning ? *tuning : Tuning::of(device, precision))) {}

Simulation::~Simulation() = default;

const Network& Simulation::network() const {
    return engine_->store.network();
}

const std::vector<int>& Simulation::ticks() const {
    return engine_->ticks;
}

bool Simulation::is_finished() const {
    for (int clock = 0; clock < std::ssize(ticks()); ++clock) {
        if (ticks()[clock] < network().model->ticks(clock)) return false;
    }
    return true;
}

std::optional<Fault> Simulation::run_batch(int steps, const Recorder& recorder) {
    return engine_->run_batch(steps, recorder);
}

std::optional<Fault> Simulation::run_until(int step, const Recorder& recorder) {
    std::optional<Fault> first;
    while (this->step() < step && !is_finished()) {
        const std::optional<Fault> fault = run_batch(step - this->step(), recorder);
        if (!first) first = fault;
    }
    return first;
}

std::vector<double> Simulation::values(int variable) {
    engine_->finish_step();
    return engine_->store.values(variable);
}

State Simulation::state() {
    engine_->finish_step();
    const Model& model = *network().model;
    State state{ticks(), Values(model.variables.size()), std::vector<std::vector<Spike>>(model.populations.size())};
    for (int variable = 0; variable < std::ssize(model.variables); ++variable) {
        if (model.variables[variable].changes) state.values[variable] = engine_->store.values(variable);
    }
    for (auto& [group, queue] : engine_->queues) state.recent[group] = queue.recent(step());
    return state;
}

void Simulation::restore(const State& state) {
    const Model& model = *network().model;
    engine_->ticks = state.ticks;
    engine_->start_afresh();
    for (int variable = 0; variable < std::ssize(model.variables); ++variable) {
        if (model.variables[variable].changes) engine_->store.set_values(variable, state.values[variable]);
    }
    for (auto& [group, queue] : engine_->queues) queue.restore(state.recent[group], step());
}

std::vector<std::string> serial_warnings(const Network& network, const device::Shape& shape) {
    // Fewer take no longer than a launch or two.
    constexpr int least_worth_saying = 100;
    const Model& model = *network.model;
    std::vector<std::string> warnings;
    for (int synapses = 0; shape.is_gpu() && synapses < std::ssize(model.populations); ++synapses) {
        const auto is_serial = [&](const Operation& operation) {
            if (operation.population != synapses || operation.kind == Operation::Kind::Record) return false;
            const Conflicts conflicts = model.conflicts(operation);
            return conflicts == Conflicts::Anywhere ||
                   (operation.kind == Operation::Kind::Each && conflicts != Conflicts::None);
        };
        if (!model.populations[synapses].is_synapses() || network.sizes[synapses] < least_worth_saying ||
            std::ranges::none_of(model.schedule, is_serial))
            continue;
        warnings.push_back(
            fmt::format("the synapses '{}' change neurons that others among them read or change, so a GPU must run "
                        "them one at a time; the cpu device is probably faster",
                        model.populations[synapses].name));
    }
    return warnings;
}

int record_size(const Network& network, int channel) {
    const int monitor = network.model->channels[channel].monitor;
    switch (network.model->monitors[monitor].kind) {
        case MonitorKind::Spikes: return 2;
        case MonitorKind::Rate: return 1;
        default: return network.recorded[monitor].count;
    }
}

}  // namespace concord::network
