#include "core/network/model/algebra.hpp"

#include <algorithm>
#include <cmath>
#include <set>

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
    Splitter(Graph& graph, std::span<const Expr> unknowns, Functions functions)
        : graph_(graph), unknowns_(unknowns), functions_(functions) {}

    /// False when the node is not linear.
    bool visit(Expr at) {
        const Node node = at.node();
        if (const auto unknown = std::find(unknowns_.begin(), unknowns_.end(), at); unknown != unknowns_.end()) {
            Parts& parts = split_[at.id] = parts_of(graph_.constant(0));
            parts[unknown - unknowns_.begin()] = graph_.constant(1);
            readers_.insert(at.id);
            return true;
        }
        if (std::ranges::any_of(node.operands, [&](int id) { return readers_.contains(id); })) readers_.insert(at.id);
        if (functions_ == Functions::Frozen && is_function(node)) return true;
        if (std::none_of(node.operands.begin(), node.operands.end(), [&](int id) { return split_.contains(id); }))
            return true;
        if (functions_ == Functions::Frozen && node.op == Op::Divide && !split_.contains(node.operands[0])) return true;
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

    /// Of an unknown, and no polynomial in it.
    bool is_function(const Node& node) const {
        if (node.kind != Kind::Operation) return true;
        if (node.op == Op::Select) return readers_.contains(node.operands[0]);
        return node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Negate && node.op != Op::Multiply &&
               node.op != Op::Divide;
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
                return is_free(b) || functions_ == Functions::Frozen
                           ? each_of(parts_of(a), [&](Expr x, std::size_t) { return over(x, b); })
                           : Parts{};
            case Op::Select:
                return each_of(parts_of(c), [&](Expr x, std::size_t i) { return select(a, second[i], x); });
            default: return {};
        }
    }

    Graph& graph_;
    std::span<const Expr> unknowns_;
    Functions functions_;
    std::map<int, Parts> split_;
    std::set<int> readers_;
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

std::optional<Linear> as_linear(Expr formula, std::span<const Expr> unknowns, Functions functions) {
    Graph& graph = *formula.graph;
    Splitter splitter(graph, unknowns, functions);
    // What stands inside a function may be anything, so only a failure that reaches the whole counts.
    std::set<int> failed;
    for (const int id : graph.reach(Exprs{formula})) {
        const Node node = graph[id];
        const bool is_linear = splitter.visit({&graph, id});
        if (!is_linear && functions == Functions::Refused) return std::nullopt;
        const auto counted = std::span(node.operands).first(node.op == Op::Divide ? 1 : 3);
        const bool inherits = std::ranges::any_of(counted, [&](int operand) { return failed.contains(operand); });
        if (!is_linear || (inherits && !splitter.is_function(node))) failed.insert(id);
    }
    if (failed.contains(formula.id)) return std::nullopt;
    const Parts parts = splitter.parts_of(formula);
    return Linear{{parts.begin(), parts.end() - 1}, parts.back()};
}

}  // namespace concord::network
