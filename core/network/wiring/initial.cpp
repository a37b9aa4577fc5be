#include "core/network/wiring/initial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/network/wiring/network.hpp"

namespace concord::network {
namespace {

/// Calls `take(element, value)` for the first `count` elements.
template <typename Take>
void evaluate(const Elements& elements, const Values& values, Expr formula, int count, Take take) {
    HostEvaluator evaluator(elements.model, values, {formula});
    const Pairs* pairs = elements.pairs;
    const bool needs_ends = pairs != nullptr && formula.depends(OnElement) &&
                            (reads_end(formula, Side::Pre) || reads_end(formula, Side::Post));
    std::size_t run = 0;
    for (int first = 0; first < count; first += HostEvaluator::capacity) {
        const int size = std::min(HostEvaluator::capacity, count - first);
        std::iota(evaluator.elements(Side::Own).begin(), evaluator.elements(Side::Own).end(), first);
        for (int k = 0; needs_ends && k < size; ++k) {
            while (pairs->runs[run].end <= first + k) ++run;
            evaluator.elements(pairs->outer)[k] = pairs->runs[run].neuron;
            evaluator.elements(opposite(pairs->outer))[k] = pairs->partners[first + k];
        }
        evaluator.run(size);
        const HostEvaluator::Column<double>& result = evaluator.result(0);
        for (int k = 0; k < size; ++k) take(first + k, result[k]);
    }
}

template <typename Take>
void evaluate(const Elements& elements, const Values& values, const Initial& initial, int count, Take take) {
    const auto checked = [&](int element, double value) {
        if (std::isnan(value)) initial.given.fail(fmt::format("this comes to NaN at index {}", element));
        take(element, value);
    };
    if (initial.formula) return evaluate(elements, values, initial.formula, count, checked);
    const std::vector<double>& listed = initial.given.numbers;
    const int copies = count == 1 ? 1 : elements.model.copies;
    if (std::ssize(listed) * copies != count)
        initial.given.fail(fmt::format("this lists {} values, and {} are needed", listed.size(), count));
    for (int element = 0; element < count; ++element) checked(element, listed[element / copies]);
}

double stored(const Variable& variable, double value, double dt) {
    switch (variable.type) {
        case Variable::Type::Integer: return std::trunc(value);
        case Variable::Type::Boolean: return value != 0 ? 1 : 0;
        case Variable::Type::Stamp:
            return value <= time_of_never ? never : std::clamp<double>(std::round(value / dt), never, step_limit);
        default: return value;
    }
}

void assign_stored(const StoredValues& stored, std::vector<double>& all, std::size_t size, const Control& control) {
    try {
        all = stored.read(control);
    } catch (const InputError& error) {
        stored.origin.fail(error.what());
    }
    const auto bad = std::find_if(all.begin(), all.end(), [](double value) { return !std::isfinite(value); });
    if (bad != all.end())
        stored.origin.fail(
            fmt::format("value {} of {} is {}; all must be finite", bad - all.begin(), stored.name, *bad));
    const std::size_t given = all.size();
    all.resize(size);
    for (std::size_t k = given; k < size; ++k) all[k] = all[k - given];
}

bool is_read(const Model& model, int variable) {
    Exprs all;
    for (const Operation& operation : model.schedule) {
        for (const Expr formula : operation.formulas()) all.push_back(formula);
    }
    for (const Population& population : model.populations) {
        all.push_back(population.delay.formula);
        for (const Initial& initial : population.initial) all.push_back(initial.formula);
    }
    for (const Channel& channel : model.channels) all.push_back(channel.value);
    for (const Variable& other : model.variables) all.push_back(other.formula);
    const std::vector<int> read = model.graph->reach(all);
    return std::any_of(read.begin(), read.end(), [&](int id) {
        return (*model.graph)[id].kind == Kind::Variable && (*model.graph)[id].index == variable;
    });
}

}  // namespace

void assign_initial_values(const Elements& elements, Values& values, const Control& control) {
    const Model& model = elements.model;
    for (const Initial& initial : model.populations[elements.population].initial) {
        const Variable& variable = model.variables[initial.variable];
        std::vector<double>& all = values[initial.variable];
        const int size = variable.is_shared ? 1 : (variable.size > 0 ? variable.size : elements.count());
        if (initial.stored) {
            assign_stored(initial.stored, all, size, control);
            continue;
        }
        all.resize(size);
        evaluate(elements, values, initial, static_cast<int>(all.size()),
                 [&](int element, double value) { all[element] = stored(variable, value, model.dt()); });
    }
}

void derive_values(const Elements& elements, Values& values) {
    for (std::size_t number = 0; number < values.size(); ++number) {
        const Variable& variable = elements.model.variables[number];
        if (!variable.formula || variable.population != elements.population) continue;
        std::vector<double>& all = values[number];
        all.resize(variable.is_shared ? 1 : elements.count());
        evaluate(elements, values, variable.formula, static_cast<int>(all.size()),
                 [&](int element, double value) { all[element] = value; });
    }
}

void count_synapses(const Elements& synapses, Values& values) {
    const Model& model = synapses.model;
    const Population& population = model.populations[synapses.population];
    values[population.counts[0]] = {static_cast<double>(synapses.count()) / model.copies};
    for (const Side end : {Side::Pre, Side::Post}) {
        const int variable = population.counts.at(static_cast<int>(end));
        if (!is_read(model, variable)) continue;
        values[variable].resize(model.populations[population.end(end).population].size);
        synapses.pairs->for_each(end, [&](int /*number*/, int neuron) { ++values[variable][neuron]; });
    }
}

Delays delays_of(const Elements& synapses, const Values& values) {
    const Initial& delay = synapses.model.populations[synapses.population].delay;
    const double dt = synapses.model.dt();
    const bool is_uniform = delay.formula && !delay.formula.depends(OnElement);
    Delays delays{{}, Integers(is_uniform ? 1 : synapses.count())};
    std::vector<int> rank_of;
    evaluate(synapses, values, delay, static_cast<int>(delays.ranks.size()), [&](int synapse, double seconds) {
        if (seconds < 0)
            delay.given.fail(
                fmt::format("a delay cannot be negative, but that of synapse {} is {:g} s", synapse, seconds));
        const double rounded = seconds / dt + 0.5;
        if (rounded >= delay_step_limit + 1)
            delay.given.fail(fmt::format("a delay of {:g} s is over the limit of {} steps", seconds, delay_step_limit));
        const int steps = delays.ranks[synapse] = static_cast<int>(rounded);
        if (steps >= std::ssize(rank_of)) rank_of.resize(steps + 1);
        rank_of[steps] = 1;
    });
    for (int steps = 0; steps < std::ssize(rank_of); ++steps) {
        if (std::exchange(rank_of[steps], static_cast<int>(delays.steps.size())) != 0) delays.steps.push_back(steps);
    }
    if (delays.steps.size() <= 1) return {{delays.steps.empty() ? 0 : delays.steps[0]}};
    for (int& rank : delays.ranks) rank = rank_of[rank];
    return delays;
}

}  // namespace concord::network
