// Groups of neurons: thresholds, resets and refractoriness, Poisson groups and spike generators.
#include <fmt/core.h>

#include <cmath>

#include "core/network/model/compiler.hpp"

namespace concord::network {
namespace {

using language::time_dimension;

class Refractoriness {
public:
    /// Declares `lastspike` and `not_refractory`.
    Refractoriness(Compiler& compiler, int group, const FieldValue& given)
        : compiler_(compiler), group_(group), given_(given) {
        if (!given) return;
        Model& model = compiler.model;
        Names& names = compiler.names[group];
        last_spike_ = compiler.add_variable({"lastspike", group, time_dimension, Variable::Type::Stamp});
        names["lastspike"] = {{model.read(last_spike_), time_dimension}, last_spike_, Side::Own, "a spike sets it"};
        model.populations[group].initial.push_back({last_spike_, compiler.constant(time_of_never)});
        if (const std::optional<double> steps = fixed_steps()) {
            // Then the time of the last spike says all, and a step has one array less to write.
            is_active = at_most(*steps + compiler.lag(), model.steps_since(last_spike_));
        } else {
            flag_ = compiler.add_variable({"not_refractory", group, {}, Variable::Type::Boolean});
            model.populations[group].initial.push_back({flag_, compiler.constant(1)});
            is_active = less(0, model.read(flag_));
        }
        names["not_refractory"] = fixed({is_active}, "it follows from `refractory`");
    }

    /// What comes before the equations in a step.
    Writes update() const {
        if (flag_ < 0) return {};
        const Model& model = compiler_.model;
        Translator translator(compiler_.globals, compiler_.names[group_], given_,
                              model.populations[group_].name + " refractory");
        const Typed typed = translator.whole();
        if (typed.is_condition()) return {{flag_, Side::Own, select(either(is_active, negation(typed.value)), 1, 0)}};
        const Expr period = translator.in_unit(typed, time_dimension, "a refractory period");
        const Expr is_over = at_most(timestep(period, compiler_.constant(model.dt())), model.steps_since(last_spike_));
        return {{flag_, Side::Own, select(is_over, 1, 0)}};
    }

    Writes on_spike() const {
        Writes writes;
        if (last_spike_ >= 0) writes.push_back({last_spike_, Side::Own, compiler_.model.graph->time()});
        if (flag_ >= 0) writes.push_back({flag_, Side::Own, compiler_.constant(0)});
        return writes;
    }

    Expr is_active;

private:
    std::optional<double> fixed_steps() const {
        double period = 0;
        try {
            period = quantity(compiler_.globals, given_, time_dimension);
        } catch (const FieldError&) {
            return std::nullopt;  // it names variables, or has a mistake that `update` reports
        }
        if (period < 0) given_.fail("a refractory period cannot be negative");
        const Expr steps = timestep(compiler_.constant(period), compiler_.constant(compiler_.model.dt()));
        return std::clamp<double>(steps.node().number, 1, step_limit);
    }

    Compiler& compiler_;
    int group_;
    const FieldValue& given_;
    int last_spike_ = -1;
    int flag_ = -1;
};

std::vector<Spike> given_spikes(const GroupText& text, double dt, int copies) {
    for (const FieldValue* list : {&text.indices, &text.times}) {
        if (!list->is_list) list->fail("expected a list of numbers");
    }
    const std::vector<double>& times = text.times.numbers;
    if (times.size() != text.indices.numbers.size())
        text.times.fail(fmt::format("there are {} times for {} indices", times.size(), text.indices.numbers.size()));
    const Selection indices = select_elements(text.indices, text.size);
    std::vector<Spike> spikes;
    for (int k = 0; k < indices.count; ++k) {
        if (times[k] < 0) text.times.fail(fmt::format("{} is before the start of the run", times[k]));
        const double step = (times[k] + 1e-3 * dt) / dt;
        for (int copy = 0; copy < copies && step < step_limit; ++copy)
            spikes.push_back({static_cast<int>(step), indices[k] * copies + copy});
    }
    std::sort(spikes.begin(), spikes.end());
    if (const auto twice = std::adjacent_find(spikes.begin(), spikes.end()); twice != spikes.end()) {
        text.times.fail(fmt::format("neuron {} spikes twice in the step at {:g} s; the times are in seconds",
                                    twice->index, twice->step * dt));
    }
    return spikes;
}

Expr poisson_threshold(Compiler& compiler, int group, const GroupText& text) {
    Names& names = compiler.names[group];
    const Names before = names;
    Translator translator(compiler.globals, before, text.rates, text.name + " rates");
    if (text.rates.text) {
        const Expr rates = translator.in_unit(translator.whole(), language::rate_dimension, "a rate");
        names["rates"] = fixed({rates, language::rate_dimension}, "it is an expression; give the rates as numbers");
    } else {
        const int rates = compiler.add_variable({"rates", group, language::rate_dimension});
        names["rates"] = {{compiler.model.read(rates), language::rate_dimension}, rates};
        compiler.add_initial(group, {"rates", text.rates}, names);
    }
    const Expr rates = names["rates"].typed.value;
    const std::vector<double>& listed = text.rates.numbers;
    if (less(rates, 0).is(1) || std::any_of(listed.begin(), listed.end(), [](double rate) { return rate < 0; }))
        text.rates.fail("a rate cannot be negative");
    return less(translator.random(Kind::Uniform), rates * compiler.model.dt());
}

}  // namespace

void Compiler::add_group(const GroupText& text, const std::function<void()>& add_names) {
    const int group = add_population(text.name, text.origin);
    model.populations[group].size = text.size * model.copies;
    model.populations[group].spikes = text.kind != GroupKind::Neurons || text.threshold;
    names[group]["i"] = fixed({model.index_in_copy(), {}, true});
    names[group]["N"] = fixed({constant(text.size), {}, true});
    if (add_names) add_names();
    for (const FieldValue* needs_spikes : {&text.reset, &text.refractory}) {
        if (*needs_spikes && !text.threshold) needs_spikes->fail("this needs a threshold; add one");
    }
    const Refractoriness refractoriness(*this, group, text.refractory);
    const Declared declared = declare(group, text.dynamics.equations, refractoriness.is_active);

    Writes update = refractoriness.update();
    for (const Write& write : replaced(integrated(group, declared.clock_driven, text.dynamics), after(model, update)))
        update.push_back(write);
    if (!update.empty())
        scheduled.push_back({Slot::Groups, 0, text.name + "_stateupdater", {Operation::Kind::Each, group, update}});

    Operation detection{.kind = Operation::Kind::Each, .population = group, .on_spike = refractoriness.on_spike()};
    if (text.kind == GroupKind::Generator) {
        detection.kind = Operation::Kind::Generate;
        model.populations[group].given_spikes = given_spikes(text, model.dt(), model.copies);
    } else if (text.kind == GroupKind::Poisson) {
        detection.threshold = poisson_threshold(*this, group, text);
    } else if (text.threshold) {
        Translator translator(globals, names[group], text.threshold, text.name + " threshold");
        detection.threshold = translator.as_condition(translator.whole());
        if (refractoriness.is_active) detection.threshold = both(detection.threshold, refractoriness.is_active);
    }
    if (model.populations[group].spikes) scheduled.push_back({Slot::Thresholds, 0, text.name, detection});
    if (text.reset) {
        const Writes reset =
            read_statements(globals, names[group], text.reset, text.name + " reset", {.is_reset = true});
        if (!reset.empty()) scheduled.push_back({Slot::Resets, 0, text.name, {Operation::Kind::Reset, group, reset}});
    }
    for (const Named& initial : text.dynamics.initial) add_initial(group, initial, names[group]);
    add_regular_operations(group, text.dynamics, declared.constant_over_dt);
}

}  // namespace concord::network
