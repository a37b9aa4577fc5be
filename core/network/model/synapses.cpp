// Synapses: the names that they see, their pathways, and their event-driven, clock-driven and summed variables.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/network/model/compiler.hpp"

namespace concord::network {
namespace {

using language::time_dimension;

void add_names_of_ends(Compiler& compiler, int synapses) {
    Names& names = compiler.names[synapses];
    for (const Side end : {Side::Pre, Side::Post}) {
        for (auto [name, meaning] : compiler.names_in(compiler.model.populations[synapses].end(end))) {
            meaning.typed.value = seen_from_synapse(meaning.typed.value, end);
            meaning.is_active = seen_from_synapse(meaning.is_active, end);
            meaning.side = end;
            names[name + (end == Side::Pre ? "_pre" : "_post")] = meaning;
            if (end == Side::Post) names.emplace(name, meaning);
        }
    }
    names["i"] = names["i_pre"];
    names["j"] = names["i_post"];
}

void add_counts(Compiler& compiler, int synapses) {
    Population& population = compiler.model.populations[synapses];
    for (const auto& [name, side] :
         {std::pair{"N", Side::Own}, {"N_outgoing", Side::Pre}, {"N_incoming", Side::Post}}) {
        const int owner = side == Side::Own ? synapses : population.end(side).population;
        const int variable = compiler.add_variable({name, owner, {}, Variable::Type::Integer, side == Side::Own});
        population.counts.at(static_cast<int>(side)) = variable;
        compiler.names[synapses][name] = fixed({compiler.model.read(variable, side), {}, true});
    }
}

/// The first of the system's variables that the formula reads, or null.
const Differential* first_read(const System& system, Expr formula) {
    const std::vector<int> read = formula.graph->reach(Exprs{formula});
    const auto found = std::find_if(
        system.equations.begin(), system.equations.end(),
        [&](const Differential& equation) { return std::count(read.begin(), read.end(), equation.state.id) > 0; });
    return found == system.equations.end() ? nullptr : &*found;
}

/// An event-driven variable is up to date only at its events.
void check_independence(const Declared& declared, const FieldValue& equations) {
    const auto check = [&](const System& others, Expr formula, const Place& place) {
        if (const Differential* read = first_read(others, formula)) {
            equations.fail(fmt::format("this uses {}, but an event-driven variable and one that is worked out in every "
                                       "step cannot depend on each other; make both clock-driven",
                                       read->name),
                           place.line > 0 ? place : read->place);
        }
    };
    for (const Differential& each : declared.clock_driven.equations)
        check(declared.event_driven, each.slope, each.place);
    for (const Differential& each : declared.event_driven.equations)
        check(declared.clock_driven, each.slope, each.place);
    for (const Write& sum : declared.sums) check(declared.event_driven, sum.value, {});
}

/// Brings the event-driven variables up to the present.
Writes catching_up(Compiler& compiler, int synapses, const System& system, const FieldValue& equations) {
    if (system.equations.empty()) return {};
    Model& model = compiler.model;
    const int stamp = compiler.add_variable({"lastupdate", synapses, time_dimension, Variable::Type::Stamp});
    compiler.names[synapses]["lastupdate"] = {
        {model.read(stamp), time_dimension}, stamp, Side::Own, "an event sets it"};
    Exprs next;
    try {
        next = integrate(system, "exact", model.dt() * model.steps_since(stamp));
    } catch (const InputError& error) {
        equations.fail("event-driven equations are solved exactly, but " +
                           error.cause().substr(0, error.cause().find(';')) + "; make it clock-driven",
                       error.place());
    }
    Writes writes(next.size());
    for (std::size_t i = 0; i < next.size(); ++i)
        writes[i] = {static_cast<int>(system.equations[i].state.node().index), Side::Own, next[i]};
    return writes;
}

void add_sum(Compiler& compiler, int synapses, const Write& sum, const FieldValue& equations) {
    const Model& model = compiler.model;
    const Range& range = model.populations[synapses].end(sum.side);
    for (const Scheduled& other : compiler.scheduled) {
        if (other.operation.kind != Operation::Kind::Sum || other.operation.writes[0].variable != sum.variable)
            continue;
        const Population& rival = model.populations[other.operation.population];
        const Range& taken = rival.end(other.operation.side);
        if (range.first < taken.end() && taken.first < range.end()) {
            equations.fail(fmt::format("{} already sums into {}; give each set of synapses a variable of its own",
                                       excerpt(rival.name), model.variables[sum.variable].name));
        }
    }
    // Brian gives a subgroup a later order than its group.
    const int order = range.size == model.populations[range.population].size ? -1 : 0;
    compiler.scheduled.push_back({Slot::Groups,
                                  order,
                                  model.populations[synapses].name + "_summed_variable",
                                  {Operation::Kind::Sum, synapses, {sum}, 0, sum.side}});
}

Expr delay_of(const Compiler& compiler, int synapses, const SynapsesText& text) {
    if (!text.delay || text.delay.numbers == std::vector{0.0}) return compiler.constant(0);
    if (text.delay.is_list) return {};
    Translator translator(compiler.globals, compiler.names[synapses], text.delay, text.name + " delay");
    const Expr delay = translator.in_unit(translator.whole(), time_dimension, "a delay");
    if (less(delay, 0).is(1)) text.delay.fail("a delay cannot be negative");
    return replaced(delay, {{compiler.lag().id, compiler.constant(1)}});
}

}  // namespace

void Compiler::add_synapses(const SynapsesText& text) {
    const Range source = range_of(text.source);
    const Range target = range_of(text.target);
    const int synapses = add_population(text.name, text.origin);
    Population& population = model.populations[synapses];
    population.source = source;
    population.target = target;
    add_names_of_ends(*this, synapses);
    population.connect = connect_rule(text, synapses);
    add_counts(*this, synapses);

    const Declared declared = declare(synapses, text.dynamics.equations);
    check_independence(declared, text.dynamics.equations);
    if (const Writes update = integrated(synapses, declared.clock_driven, text.dynamics); !update.empty())
        scheduled.push_back({Slot::Groups, 0, text.name + "_stateupdater", {Operation::Kind::Each, synapses, update}});
    for (const Write& sum : declared.sums) add_sum(*this, synapses, sum, text.dynamics.equations);

    const Writes caught_up = catching_up(*this, synapses, declared.event_driven, text.dynamics.equations);
    for (const Side side : {Side::Pre, Side::Post}) {
        const bool is_pre = side == Side::Pre;
        const FieldValue& code = is_pre ? text.on_pre : text.on_post;
        if (!code || trim(code.require_text()).empty()) continue;
        require_spikes(population.end(side), code);
        const std::string name = text.name + (is_pre ? "_pre" : "_post");
        Writes writes = read_statements(globals, names[synapses], code, name, {}, caught_up);
        if (!caught_up.empty())
            writes.push_back({names[synapses]["lastupdate"].variable, Side::Own, model.graph->time()});
        scheduled.push_back(
            {Slot::Synapses, is_pre ? -1 : 1, name, {Operation::Kind::Pathway, synapses, writes, 0, side}});
    }

    if (text.delay && !text.on_pre) text.delay.fail("a delay is that of on_pre; add on_pre, or remove the delay");
    population.delay = {-1, delay_of(*this, synapses, text), text.delay};
    Names scope = names[synapses];
    if (population.delay.formula) scope.emplace("delay", fixed({population.delay.formula, time_dimension}));
    for (const Named& initial : text.dynamics.initial) add_initial(synapses, initial, scope);
    add_regular_operations(synapses, text.dynamics, declared.constant_over_dt);
}

}  // namespace concord::network
