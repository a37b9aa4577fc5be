#include "core/network/run/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/network/run/stages.hpp"
#include "core/network/run/timetable.hpp"

namespace concord::network {
namespace {

constexpr int logged_spike_limit = 1 << 24;

bool is_watched(const Model& model, int group) {
    return std::any_of(model.monitors.begin(), model.monitors.end(), [&](const Monitor& monitor) {
        return monitor.kind != MonitorKind::State && monitor.source.population == group;
    });
}

/// So that even a spike from every neuron in every step fits the log.
int turn_limit_of(const Network& network, const Tuning& tuning) {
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
    return static_cast<int>(std::max<std::size_t>(std::min(limit, tuning.record_bytes / row_bytes), 1));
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

class Simulation::Engine {
public:
    Engine(const std::shared_ptr<const Network>& network, device::Device& device, device::Precision precision,
           const Tuning& tuning)
        : store(network, device, precision, tuning),
          ticks(network->model->clocks.size()),
          model_(*network->model),
          turn_limit_(turn_limit_of(*network, tuning)),
          outputs_(model_.channels.size()) {
        for (int group = 0; group < std::ssize(model_.populations); ++group) {
            if (model_.populations[group].spikes)
                queues.try_emplace(group, store, group, is_watched(model_, group) ? turn_limit_ : 0);
        }
        for (int operation = 0; operation < std::ssize(model_.schedule); ++operation) {
            first_stages_.push_back(static_cast<int>(stages_.size()));
            for (Stage& stage : stages_of(operation)) {
                launches_.push_back(stage.launch);
                stages_.push_back(std::move(stage));
            }
        }
        first_stages_.push_back(static_cast<int>(stages_.size()));
    }

    std::optional<Fault> run_batch(int steps, const Recorder& recorder) {
        const int first_step = ticks[0];
        const Timetable table = next_timetable(model_, ticks, steps, turn_limit_);
        for (int clock = 0; clock < std::ssize(ticks); ++clock) {
            if (!table.turns[clock].empty())
                store.moments(clock).assign_bytes(std::as_bytes(std::span(table.turns[clock])));
        }
        for (const Stage& stage : stages_) work_out_timed(stage, turns_of(stage, table));
        const std::vector<device::LaunchOrder> orders = orders_of(table);
        if (!orders.empty()) store.device().launch_all(launches_, orders);
        hand_over(table, first_step, recorder);
        return first_fault(table);
    }

    Store store;
    SpikeQueues queues;
    std::vector<int> ticks;
    /// The stages that have laid out their variable as it is now.
    std::set<int> laid_out;

private:
    std::vector<device::LaunchOrder> orders_of(const Timetable& table) {
        std::vector<device::LaunchOrder> orders;
        for (const auto& [number, turn] : table.orders) {
            for (int stage = first_stages_[number]; stage < first_stages_[number + 1]; ++stage) {
                if (stages_[stage].lays_out < 0 || laid_out.insert(stage).second) orders.push_back({stage, turn});
            }
            const Operation& operation = model_.schedule[number];
            if (operation.kind != Operation::Kind::Learn) continue;
            std::erase_if(laid_out, [&](int stage) { return stages_[stage].lays_out == operation.writes[0].variable; });
        }
        return orders;
    }

    std::vector<Stage> stages_of(int number) {
        const Operation& operation = model_.schedule[number];
        const Population& population = model_.populations[operation.population];
        switch (operation.kind) {
            case Operation::Kind::Each: return {each_stage(store, queues, number)};
            case Operation::Kind::Shared: return {shared_stage(store, number)};
            case Operation::Kind::Generate: return {generate_stage(store, queues.at(operation.population), number)};
            case Operation::Kind::Reset: return {reset_stage(store, queues.at(operation.population), number)};
            case Operation::Kind::Pathway:
                return pathway_stages(store, queues.at(population.end(operation.side).population), number);
            case Operation::Kind::Sum: return {sum_stage(store, number)};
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
        return {record_stage(store, number, outputs)};
    }

    const std::vector<Timetable::Turn>& turns_of(const Stage& stage, const Timetable& table) const {
        return table.turns[model_.schedule[stage.operation].clock];
    }

    void work_out_timed(const Stage& stage, const std::vector<Timetable::Turn>& turns) const {
        if (stage.timed.empty() || turns.empty()) return;
        Evaluator evaluator(model_, store.network().values, stage.timed);
        std::vector<double> values;
        for (std::size_t first = 0; first < turns.size(); first += Evaluator::capacity) {
            const auto count = static_cast<int>(std::min<std::size_t>(Evaluator::capacity, turns.size() - first));
            for (int k = 0; k < count; ++k)
                std::tie(evaluator.steps[k], evaluator.ticks[k]) =
                    std::pair{turns[first + k].step, turns[first + k].tick};
            evaluator.run(count);
            for (int k = 0; k < count; ++k) {
                for (std::size_t formula = 0; formula < stage.timed.size(); ++formula)
                    values.push_back(evaluator.result(formula)[k]);
            }
        }
        stage.timed_values->assign_reals(values);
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
        Writes writes = operation.writes;
        writes.insert(writes.end(), operation.on_spike.begin(), operation.on_spike.end());
        const auto is_within = [](int place, std::size_t size) { return place >= 0 && std::cmp_less(place, size); };
        if (!is_within(entry[0], turns_of(stage, table).size()) || !is_within(entry[2], writes.size()))
            return std::nullopt;
        const Write& write = writes[entry[2]];
        Fault fault{turns_of(stage, table)[entry[0]].step, write.variable, entry[1]};
        if (operation.kind == Operation::Kind::Sum || !is_within(entry[1], network.sizes[operation.population]))
            return fault;
        fault.index = network.element_at(operation.population, entry[1], write.side);
        return fault;
    }

    std::optional<Fault> first_fault(const Timetable& table) {
        std::optional<Fault> first;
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
        return first;
    }

    const Model& model_;
    int turn_limit_;
    /// For each channel of a state monitor.
    std::vector<Buffer*> outputs_;
    std::vector<Stage> stages_;
    std::vector<device::Launch> launches_;
    /// For each operation, and for the end.
    std::vector<int> first_stages_;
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
    : engine_(std::make_unique<Engine>(network, device, precision, tuning ? *tuning : Tuning::of(device, precision))) {}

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
    return engine_->store.values(variable);
}

State Simulation::state() {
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
    engine_->laid_out.clear();
    for (int variable = 0; variable < std::ssize(model.variables); ++variable) {
        if (model.variables[variable].changes) engine_->store.set_values(variable, state.values[variable]);
    }
    for (auto& [group, queue] : engine_->queues) queue.restore(state.recent[group], step());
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
