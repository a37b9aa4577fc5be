// Puts the operations in Brian's order, then joins those that can share a pass over a group.
#include "core/network/model/compiler.hpp"

namespace concord::network {
namespace {

/// In additions. A formula that never changes and costs more than this is quicker to load than to compute.
constexpr int worth_storing = 5;

std::set<int> variables_read(const Model& model, const Operation& operation) {
    std::set<int> read;
    for (const int id : model.graph->reach(operation.formulas())) {
        const Node& node = (*model.graph)[id];
        if (node.kind == Kind::Variable || node.kind == Kind::Elapsed) read.insert(static_cast<int>(node.index));
    }
    return read;
}

std::set<int> variables_written(const Operation& operation) {
    std::set<int> written;
    for (const Writes* writes : {&operation.writes, &operation.on_spike}) {
        for (const Write& write : *writes) written.insert(write.variable);
    }
    return written;
}

bool overlap(const std::set<int>& a, const std::set<int>& b) {
    return std::any_of(a.begin(), a.end(), [&](int variable) { return b.contains(variable); });
}

bool commute(const Model& model, const Operation& a, const Operation& b) {
    const std::set<int> by_a = variables_written(a);
    const std::set<int> by_b = variables_written(b);
    return !overlap(by_a, by_b) && !overlap(by_a, variables_read(model, b)) && !overlap(by_b, variables_read(model, a));
}

/// The earlier operation of its group in `slot`, if nothing between them minds its being moved up to that.
Scheduled* reachable(Compiler& compiler, std::size_t position, Slot slot) {
    const Operation& moved = compiler.scheduled[position].operation;
    while (position-- > 0) {
        Scheduled& earlier = compiler.scheduled[position];
        const bool is_its_pass =
            earlier.operation.population == moved.population && earlier.operation.kind == Operation::Kind::Each;
        if (is_its_pass && earlier.slot == slot) return &earlier;
        if (earlier.slot < Slot::Groups || !commute(compiler.model, earlier.operation, moved)) break;
    }
    return nullptr;
}

bool join_reset(Compiler& compiler, std::size_t position) {
    const Operation& reset = compiler.scheduled[position].operation;
    Scheduled* detection = reachable(compiler, position, Slot::Thresholds);
    if (detection == nullptr || overlap(variables_written(detection->operation), variables_read(compiler.model, reset)))
        return false;
    Writes& on_spike = detection->operation.on_spike;
    on_spike.insert(on_spike.end(), reset.writes.begin(), reset.writes.end());
    return true;
}

bool join_threshold(Compiler& compiler, std::size_t position) {
    const Operation& detection = compiler.scheduled[position].operation;
    Scheduled* update = reachable(compiler, position, Slot::Groups);
    if (update == nullptr) return false;
    const Replacements updated = after(compiler.model, update->operation.writes);
    update->operation.threshold = replaced(detection.threshold, updated);
    update->operation.on_spike = replaced(detection.on_spike, updated);
    return true;
}

int cost_of(const Node& node) {
    if (node.kind != Kind::Operation) return 0;
    return kernel::is_function(node.op) ? 2 * worth_storing : (node.op == Op::Divide ? worth_storing + 1 : 1);
}

/// Such as the propagator of neurons that each have a time constant of their own.
void store_what_never_changes(Compiler& compiler, Operation& operation) {
    Model& model = compiler.model;
    Graph& graph = *model.graph;
    std::map<int, int> costs;
    for (const int id : graph.reach(operation.formulas())) {
        const Node& node = graph[id];
        bool is_fixed =
            (node.dependence & OnTime) == 0 && (node.kind != Kind::Variable || !model.variables[node.index].changes);
        int cost = cost_of(node);
        for (const int operand : node.operands) {
            if (operand < 0) continue;
            is_fixed = is_fixed && costs.contains(operand);
            if (is_fixed) cost = std::min(cost + costs[operand], 100 * worth_storing);
        }
        if (is_fixed) costs[id] = cost;
    }
    Replacements stored;
    graph.reach(operation.formulas(), [&](int id) {
        const Expr formula{&graph, id};
        if (!costs.contains(id) || costs[id] <= worth_storing || formula.node().is_condition ||
            !formula.depends(OnState | OnElement))
            return false;
        const Variable variable{
            .population = operation.population, .is_shared = !formula.depends(OnElement), .formula = formula};
        stored[id] = model.read(compiler.add_variable(variable));
        return true;
    });
    operation.writes = replaced(operation.writes, stored);
    operation.threshold = replaced(operation.threshold, stored);
    operation.on_spike = replaced(operation.on_spike, stored);
}

}  // namespace

void Compiler::finish_schedule() {
    std::stable_sort(scheduled.begin(), scheduled.end(), [](const Scheduled& a, const Scheduled& b) {
        return std::tie(a.slot, a.order, a.name) < std::tie(b.slot, b.order, b.name);
    });
    for (auto& [slot, order, name, operation] : scheduled) {
        const Replacements lagging{
            {lag().id, constant(slot < Slot::Groups || operation.kind == Operation::Kind::Sum ? 1 : 0)}};
        operation.writes = replaced(operation.writes, lagging);
        operation.threshold = replaced(operation.threshold, lagging);
        for (const int variable : variables_written(operation)) model.variables[variable].changes = true;
    }
    for (const Slot slot : {Slot::Resets, Slot::Thresholds}) {
        for (std::size_t k = 0; k < scheduled.size(); ++k) {
            if (scheduled[k].slot != slot) continue;
            if (slot == Slot::Resets ? join_reset(*this, k)
                                     : scheduled[k].operation.threshold && join_threshold(*this, k))
                scheduled.erase(scheduled.begin() + static_cast<std::ptrdiff_t>(k--));
        }
    }
    for (Scheduled& each : scheduled) {
        if (each.operation.kind == Operation::Kind::Each) store_what_never_changes(*this, each.operation);
        model.schedule.push_back(std::move(each.operation));
    }
}

}  // namespace concord::network
