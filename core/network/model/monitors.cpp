#include "core/base/text.hpp"
#include "core/network/model/compiler.hpp"

namespace concord::network {
namespace {

std::vector<Given> all_variables(const Model& model, const Names& names, int population) {
    std::vector<Given> all;
    for (const auto& [name, meaning] : names) {
        if (meaning.variable >= 0 && meaning.side == Side::Own &&
            model.variables[meaning.variable].population == population &&
            model.variables[meaning.variable].type != Variable::Type::Stamp) {
            all.emplace_back(name);
        }
    }
    return all;
}

}  // namespace

void Compiler::add_monitor(const MonitorText& text) {
    const auto number = static_cast<int>(model.monitors.size());
    const bool is_state = text.kind == MonitorKind::State;
    const Range source = range_of(text.source, is_state);
    model.monitors.push_back(
        {text.name, text.kind, source, text.record, clock_of(text.dt), static_cast<int>(model.channels.size())});
    if (!is_state) {
        require_spikes(source, text.source);
        model.channels.push_back({number});
        return;
    }
    if (!model.populations[source.population].is_synapses()) select_elements(text.record, source.size);

    const Names scope = names_in(source);
    std::vector<std::string> known;
    for (const auto& entry : scope) known.push_back(entry.first);
    const std::vector<Given> variables =
        text.variables.empty() ? all_variables(model, scope, source.population) : text.variables;
    if (variables.empty()) text.source.fail("this has no variable to record");
    std::set<std::string> seen;
    for (const Given& variable : variables) {
        const std::string name = variable.parsed([](const std::string& given) { return given; });
        if (!scope.contains(name)) variable.fail(unknown_name("variable", name, known));
        if (name == "t") variable.fail("the times are always recorded; leave t out");
        if (!seen.insert(name).second) variable.fail(name + " is listed twice");
        const Typed& typed = scope.at(name).typed;
        model.channels.push_back({number, name, typed.dimension, replaced(typed.number(), {{lag().id, constant(1)}})});
    }
    scheduled.push_back({Slot::Start,
                         0,
                         "statemonitor",
                         {.kind = Operation::Kind::Record,
                          .population = source.population,
                          .clock = model.monitors[number].clock,
                          .monitor = number}});
}

}  // namespace concord::network
