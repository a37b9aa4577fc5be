#include "core/network/model/compiler.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/arrays/expression/expression.hpp"
#include "core/base/text.hpp"

namespace concord::network {
namespace {

using language::Expression;
using language::time_dimension;

int find_or_add(std::vector<Clock>& clocks, const Clock& clock) {
    const auto number = static_cast<int>(std::find(clocks.begin(), clocks.end(), clock) - clocks.begin());
    if (number == std::ssize(clocks)) clocks.push_back(clock);
    return number;
}

void add_all(Compiler& compiler, const Description& description) {
    Model& model = compiler.model;
    if (model.copies > 1 && !description.layers.empty()) description.origin.fail("layers cannot be copied");
    compiler.add_constants(description);
    model.duration = quantity(compiler.globals, description.duration, time_dimension);
    if (model.duration < 0) description.duration.fail("the duration cannot be negative");
    FieldValue dt = description.dt ? description.dt : FieldValue("0.1*ms");
    if (!description.dt) dt.origin = description.duration.origin;
    compiler.clock_of(dt);
    if (model.dt() > model.duration && model.duration > 0)
        model.warnings.push_back(fmt::format("dt is {:g} s, longer than the whole run of {:g} s; check their units",
                                             model.dt(), model.duration));

    for (const TimedArrayText& text : description.timed_arrays) compiler.add_timed_array(text);
    for (const GroupText& text : description.groups) compiler.add_group(text);
    for (const LayerText& text : description.layers) compiler.add_layer(text);
    compiler.add_connections(description.connections);
    for (const SynapsesText& text : description.synapses) compiler.add_synapses(text);
    for (const PoissonInputText& text : description.poisson_inputs) compiler.add_poisson_input(text);
    compiler.finish_layers();
    for (const MonitorText& text : description.monitors) compiler.add_monitor(text);
    compiler.finish_schedule();
    compiler.check_wiring_of_copies();
}

}  // namespace

Symbol fixed(Typed typed, std::string because) {
    return {.typed = typed, .fixed_because = std::move(because)};
}

void check_new_name(const std::string& name, const Origin& origin, const Place& within) {
    if (!arrays::is_array_name(name) || name.find('.') != std::string::npos)
        origin.fail(fmt::format("'{}' cannot be a name; use letters, digits and underscores", excerpt(name)), within);
    if (is_built_in(name))
        origin.fail(fmt::format("{} is already a unit, a function or a number; choose another name", name), within);
    if (name == "t" || name == "dt" || name == "i" || is_noise(name))
        origin.fail(fmt::format("{} has a meaning of its own in equations; choose another name", name), within);
}

std::vector<std::size_t> in_order_of_use(const std::vector<std::string>& names,
                                         const std::vector<const Expression*>& definitions,
                                         const std::function<void(std::size_t)>& fail) {
    enum class Mark { New, Open, Done };
    std::vector<Mark> marks(names.size());
    std::vector<std::size_t> order;
    const std::function<void(std::size_t)> visit = [&](std::size_t k) {
        if (marks[k] == Mark::Open) fail(k);
        if (marks[k] == Mark::Done) return;
        marks[k] = Mark::Open;
        const std::set<std::string> used = language::names_in(*definitions[k]);
        for (std::size_t other = 0; other < names.size(); ++other) {
            if (used.contains(names[other])) visit(other);
        }
        marks[k] = Mark::Done;
        order.push_back(k);
    };
    for (std::size_t k = 0; k < names.size(); ++k) visit(k);
    return order;
}

int Compiler::add_variable(Variable variable) {
    model.variables.push_back(std::move(variable));
    return static_cast<int>(model.variables.size()) - 1;
}

int Compiler::clock_of(const FieldValue& dt) {
    if (!dt) return 0;
    const double period = quantity(globals, dt, time_dimension);
    if (period <= 0) dt.fail("dt must be above 0");
    const int clock = find_or_add(model.clocks, {period});
    if (model.ticks(clock) > step_limit) {
        dt.fail(fmt::format("the run would take {:.3g} steps of dt, and the limit is {}; shorten the duration",
                            model.duration / period, step_limit));
    }
    return clock;
}

int Compiler::clock_after(int steps) {
    return find_or_add(model.clocks, {steps * model.dt(), steps});
}

Range Compiler::range_of(const FieldValue& given, bool may_be_any) const {
    if (!given.text) given.fail("expected a group's name in quotes");
    const std::string_view text = trim(*given.text);
    const std::string_view name = trim(text.substr(0, text.find('[')));
    std::vector<std::string> known;
    for (const Population& population : model.populations) {
        if (may_be_any || (!population.is_synapses() && !population.holds_weights)) known.push_back(population.name);
    }
    const auto number = static_cast<int>(std::find(known.begin(), known.end(), name) - known.begin());
    if (number == std::ssize(known))
        given.fail(unknown_name(model.layers.empty() ? "group" : "group or layer", name, known));
    const Population& population = model.populations[number];
    if (name.size() == text.size()) return {number, 0, population.size};

    if (population.is_synapses()) given.fail("synapses have no subgroups; choose among them with `record`");
    if (!text.ends_with(']')) given.fail("a subgroup is written as in P[10:20]");
    FieldValue slice(std::string(text.substr(text.find('[') + 1, text.size() - text.find('[') - 2)));
    slice.origin = given.origin;
    const Selection part = select_elements(slice, population.size / model.copies);
    if (part.step != 1) given.fail("a subgroup's neurons must follow one another; leave out the step");
    if (part.count == 0) given.fail(fmt::format("this subgroup is empty: {} has {} neurons", name, population.size));
    return {number, part.first * model.copies, part.count * model.copies};
}

Names Compiler::names_in(const Range& range) const {
    Names seen = names[range.population];
    const Population& population = model.populations[range.population];
    if (population.is_synapses() || population.holds_weights) return seen;
    seen["i"].typed.value = model.index_in_copy(range.first);
    seen["N"].typed.value = size_in_copy(range.size);
    return seen;
}

void Compiler::require_spikes(const Range& range, const FieldValue& given) const {
    const Population& group = model.populations[range.population];
    if (!group.spikes) given.fail(fmt::format("{} never spikes; give it a threshold", excerpt(group.name)));
}

std::shared_ptr<const Model> compile(const Description& description) {
    const auto model = std::make_shared<Model>();
    model->seed = description.seed;
    model->batch = description.batch;
    model->copies = description.copies;
    model->origin = description.origin;
    Compiler compiler(*model);
    try {
        add_all(compiler, description);
    } catch (const FieldError&) {
        throw;
    } catch (const InputError& too_large) {
        description.origin.fail(too_large.cause());
    }
    return model;
}

}  // namespace concord::network
