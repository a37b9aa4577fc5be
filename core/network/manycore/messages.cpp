#include "core/network/manycore/messages.hpp"

#include <algorithm>
#include <set>

namespace concord::network {

std::optional<Messages> Messages::of(const Model& model, const Operation& pathway, Side owner) {
    // Each takes a real for every synapse.
    constexpr std::size_t formula_limit = 4;
    if (owner == Side::Own) return std::nullopt;
    Messages messages;
    for (const Write& write : pathway.writes) (write.side == owner ? messages.at_owner : messages.own).push_back(write);

    Graph& graph = *model.graph;
    std::set<int> needs_order;
    std::set<int> needs_synapse;
    for (const int id : graph.reach(pathway.formulas())) {
        const Node& node = graph[id];
        const bool is_read = node.kind == Kind::Variable || node.kind == Kind::Elapsed;
        const bool is_random = node.kind == Kind::Uniform || node.kind == Kind::Normal;
        const auto is_of_it = [&](const Write& write) { return write.variable == node.index; };
        const auto has_operand_in = [&](const std::set<int>& nodes) {
            return std::ranges::any_of(node.operands, [&](int operand) { return nodes.contains(operand); });
        };
        if ((is_read && node.side == owner && std::ranges::any_of(messages.at_owner, is_of_it)) ||
            has_operand_in(needs_order))
            needs_order.insert(id);
        const bool is_elsewhere =
            (is_read || node.kind == Kind::Index) && node.side != owner && (node.dependence & OnElement) != 0;
        if (is_elsewhere || is_random || has_operand_in(needs_synapse)) needs_synapse.insert(id);
    }
    if (std::ranges::any_of(messages.own, [&](const Write& write) { return needs_order.contains(write.value.id); }))
        return std::nullopt;

    Exprs values(messages.at_owner.size());
    std::ranges::transform(messages.at_owner, values.begin(), &Write::value);
    const auto is_message = [&](int id) { return needs_synapse.contains(id) && !needs_order.contains(id); };
    for (const int id : graph.reach(values, is_message)) {
        if (is_message(id)) messages.formulas.push_back({&graph, id});
    }
    return messages.formulas.size() <= formula_limit ? std::optional(messages) : std::nullopt;
}

}  // namespace concord::network
