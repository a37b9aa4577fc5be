#include "core/network/model/algebra.hpp"

#include <algorithm>
#include <cmath>

namespace concord::network {
namespace {

struct Factored {
    double factor;
    Expr rest;
};

Factored factored(Expr x) {
    const Node node = x.node();
    if (x.is_constant()) return {node.number, x.graph->constant(1)};
    if (node.op == Op::Multiply && x.operand(0).is_constant()) return {x.operand(0).node().number, x.operand(1)};
    if (node.op == Op::Negate) return {-1, x.operand(0)};
    return {1, x};
}

bool is_step(const Node& node) {
    return node.is_condition || node.op == Op::Floor || node.kind != Kind::Operation;
}

/// The x of a choice such as exprel makes: x == 0 ? … : …/x.
Expr divisor_guarded_by(Expr choice) {
    const Expr test = choice.operand(0);
    const Expr quotient = choice.operand(2);
    const bool is_guard = test.node().op == Op::Equal && test.operand(1).is(0) && quotient.node().op == Op::Divide &&
                          quotient.operand(1) == test.operand(0);
    return is_guard ? test.operand(0) : Expr{};
}

/// The coefficients and then the rest.
using Parts = Exprs;

template <typename Combine>
Parts each_of(const Parts& parts, Combine combine) {
    Parts combined(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) combined[i] = combine(parts[i], i);
    return combined;
}

class Splitter {
public:
    Splitter(Graph& graph, std::span<const Expr> unknowns) : graph_(graph), unknowns_(unknowns) {}

    /// False when the node is not linear.
    bool visit(Expr at) {
        const Node node = at.node();
        if (const auto unknown = std::find(unknowns_.begin(), unknowns_.end(), at); unknown != unknowns_.end()) {
            Parts& parts = split_[at.id] = parts_of(graph_.constant(0));
            parts[unknown - unknowns_.begin()] = graph_.constant(1);
            return true;
        }
        if (std::none_of(node.operands.begin(), node.operands.end(), [&](int id) { return split_.contains(id); }))
            return true;
        Parts parts = combined(node.op, at.operand(0), at.operand(1), at.operand(2));
        if (parts.empty()) return false;
        split_[at.id] = std::move(parts);
        return true;
    }

    Parts parts_of(Expr x) const {
        if (const auto found = split_.find(x.id); found != split_.end()) return found->second;
        Parts parts(unknowns_.size(), graph_.constant(0));
        parts.push_back(x);
        return parts;
    }

private:
    Parts combined(Op op, Expr a, Expr b, Expr c) const {
        const auto is_free = [&](Expr x) { return !split_.contains(x.id); };
        const Parts second = parts_of(b);
        switch (op) {
            case Op::Add: return each_of(parts_of(a), [&](Expr x, std::size_t i) { return x + second[i]; });
            case Op::Subtract: return each_of(parts_of(a), [&](Expr x, std::size_t i) { return x - second[i]; });
            case Op::Negate: return each_of(parts_of(a), [](Expr x, std::size_t) { return x.is(0) ? x : -x; });
            case Op::Multiply:
                if (is_free(a)) std::swap(a, b);
                return is_free(b) ? each_of(parts_of(a), [&](Expr x, std::size_t) { return times(x, b); }) : Parts{};
            case Op::Divide:
                return is_free(b) ? each_of(parts_of(a), [&](Expr x, std::size_t) { return over(x, b); }) : Parts{};
            case Op::Select:
                return each_of(parts_of(c), [&](Expr x, std::size_t i) { return select(a, second[i], x); });
            default: return {};
        }
    }

    Graph& graph_;
    std::span<const Expr> unknowns_;
    std::map<int, Parts> split_;
};

}  // namespace

Expr times(Expr a, Expr b) {
    if (a.is(0) || b.is(0)) return a.graph->constant(0);
    const Factored x = factored(a);
    const Factored y = factored(b);
    return x.factor * y.factor * (x.rest * y.rest);
}

Expr over(Expr a, Expr b) {
    if (a.is(0) && !b.is(0)) return a;
    const Factored x = factored(a);
    const Factored y = factored(b);
    return x.factor / y.factor * (x.rest / y.rest);
}

Expr gathered(Expr formula) {
    Graph& graph = *formula.graph;
    std::map<int, int> now{{-1, -1}};
    for (const int id : graph.reach(Exprs{formula}, [&](int at) { return is_step(graph[at]); })) {
        Node node = graph[id];
        if (is_step(node)) {
            now[id] = id;
            continue;
        }
        const Expr guarded = node.op == Op::Select ? divisor_guarded_by({&graph, id}) : Expr{};
        for (int& operand : node.operands) operand = now.at(operand);
        // Gathering rounds otherwise, so the guard must test the very number that then divides.
        if (guarded) node.operands[0] = equal(Expr{&graph, now.at(guarded.id)}, 0).id;
        const Expr a{&graph, node.operands[0]};
        const Expr b{&graph, node.operands[1]};
        now[id] = (node.op == Op::Multiply ? times(a, b) : (node.op == Op::Divide ? over(a, b) : graph.add(node))).id;
    }
    return {&graph, now.at(formula.id)};
}

std::optional<Linear> as_linear(Expr formula, std::span<const Expr> unknowns) {
    Graph& graph = *formula.graph;
    Splitter splitter(graph, unknowns);
    for (const int id : graph.reach(Exprs{formula})) {
        if (!splitter.visit({&graph, id})) return std::nullopt;
    }
    const Parts parts = splitter.parts_of(formula);
    return Linear{{parts.begin(), parts.end() - 1}, parts.back()};
}

}  // namespace concord::network
