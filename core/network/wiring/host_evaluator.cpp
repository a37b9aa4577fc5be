#include "core/network/wiring/host_evaluator.hpp"
#include "core/kernel/host_arithmetic.hpp"

#include <algorithm>

namespace concord::network {
namespace {

using Column = HostEvaluator::Column<double>;

/// With the operation known, the loop is vectorised.
template <Op op>
void operate_on_all(const Column& a, const Column& b, Column& out, int count) {
    for (int k = 0; k < count; ++k) out[k] = kernel::compute(op, a[k], b[k]);
}

void operate(Op op, const Column& a, const Column& b, const Column& c, Column& out, int count) {
    switch (op) {
        case Op::Add: return operate_on_all<Op::Add>(a, b, out, count);
        case Op::Subtract: return operate_on_all<Op::Subtract>(a, b, out, count);
        case Op::Multiply:
        case Op::And: return operate_on_all<Op::Multiply>(a, b, out, count);
        case Op::Divide: return operate_on_all<Op::Divide>(a, b, out, count);
        case Op::Less: return operate_on_all<Op::Less>(a, b, out, count);
        case Op::LessEqual: return operate_on_all<Op::LessEqual>(a, b, out, count);
        case Op::Equal: return operate_on_all<Op::Equal>(a, b, out, count);
        case Op::Xor: return operate_on_all<Op::Xor>(a, b, out, count);
        default:
            for (int k = 0; k < count; ++k) out[k] = kernel::compute(op, a[k], b[k], c[k]);
    }
}

}  // namespace

HostEvaluator::HostEvaluator(const Model& model, const Values& values, const Exprs& formulas)
    : model_(model), values_(values) {
    const std::vector<int> needed = model.graph->reach(formulas);
    columns_.resize(needed.size() + 1);
    std::unordered_map<int, int> column_of{{-1, 0}};
    for (const int id : needed) {
        Step step{(*model.graph)[id], static_cast<int>(column_of.size())};
        column_of[id] = step.column;
        for (int& operand : step.node.operands) operand = column_of.at(operand);
        if (step.node.kind == Kind::Constant) {
            columns_[step.column].fill(step.node.number);
        } else {
            program_.push_back(step);
        }
    }
    results_.reserve(formulas.size());
    for (const Expr formula : formulas) results_.push_back(column_of.at(formula.id));
}

void HostEvaluator::read(const Node& node, Column<double>& out, int count) {
    const Variable& variable = model_.variables[node.index];
    const std::vector<double>& all = values_[node.index];
    const Column<int>& at = elements(node.side);
    for (int k = 0; k < count; ++k) out[k] = all.empty() ? 0 : all[variable.is_shared ? 0 : at[k]];
    if (variable.type != Variable::Type::Stamp) return;
    for (int k = 0; k < count; ++k)
        out[k] =
            node.kind == Kind::Elapsed ? steps[k] - out[k] : (out[k] == never ? time_of_never : out[k] * model_.dt());
}

void HostEvaluator::draw(const Node& node, Column<double>& out, int count) {
    struct Drawn {
        int draw = -1;
        int tick = 0;
        Words words{};
    };
    std::array<Drawn, draws_in_tile> latest;
    for (int k = 0; k < count; ++k) {
        const int element = (node.dependence & OnElement) != 0 ? elements(Side::Own)[k] / model_.copies : 0;
        const int draw = element / tile_size * draws_in_tile + element % draws_in_tile;
        Drawn& drawn = latest[element % draws_in_tile];
        if (drawn.draw != draw || drawn.tick != ticks[k])
            drawn = {draw, ticks[k], random_words(model_.seed, node.index, ticks[k], draw)};
        const int which = element % tile_size / draws_in_tile;
        out[k] = node.kind == Kind::Uniform ? uniform_of(drawn.words[which]) : normal_of(drawn.words, which);
    }
}

void HostEvaluator::run(int count) {
    for (const auto& [node, column] : program_) {
        Column<double>& out = columns_[column];
        const Column<double>& a = columns_[node.operands[0]];
        const Column<double>& b = columns_[node.operands[1]];
        switch (node.kind) {
            case Kind::Operation: operate(node.op, a, b, columns_[node.operands[2]], out, count); break;
            case Kind::Variable:
            case Kind::Elapsed: read(node, out, count); break;
            case Kind::Index: std::copy_n(elements(node.side).begin(), count, out.begin()); break;
            case Kind::Time:
                for (int k = 0; k < count; ++k) out[k] = steps[k] * model_.dt();
                break;
            case Kind::Uniform:
            case Kind::Normal: draw(node, out, count); break;
            case Kind::Poisson:
                for (int k = 0; k < count; ++k) out[k] = poisson_quantile(a[k], b[k]);
                break;
            case Kind::Lookup: {
                const Table& table = model_.graph->tables[node.index];
                for (int k = 0; k < count; ++k)
                    out[k] = table.values[static_cast<std::size_t>(a[k] * table.columns + b[k])];
                break;
            }
            default: out = placeholder;
        }
    }
}

}  // namespace concord::network
