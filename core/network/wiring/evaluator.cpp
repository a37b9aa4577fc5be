#include "core/network/wiring/evaluator.hpp"

#include <algorithm>

namespace concord::network {
namespace {

using Column = Evaluator::Column<double>;

void operate(Op op, const Column& a, const Column& b, const Column& c, Column& out, int count) {
    const auto each = [&](auto function) {
        for (int k = 0; k < count; ++k) out[k] = function(a[k], b[k]);
    };
    switch (op) {
        case Op::Add: return each(std::plus());
        case Op::Subtract: return each(std::minus());
        case Op::Multiply:
        case Op::And: return each(std::multiplies());
        case Op::Divide: return each(std::divides());
        case Op::Less: return each([](double x, double y) { return x < y ? 1.0 : 0.0; });
        case Op::LessEqual: return each([](double x, double y) { return x <= y ? 1.0 : 0.0; });
        case Op::Equal: return each([](double x, double y) { return x == y ? 1.0 : 0.0; });
        case Op::Xor: return each([](double x, double y) { return x != y ? 1.0 : 0.0; });
        default:
            for (int k = 0; k < count; ++k) out[k] = compute(op, a[k], b[k], c[k]);
    }
}

}  // namespace

Evaluator::Evaluator(const Model& model, const Values& values, const Exprs& formulas) : model_(model), values_(values) {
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

void Evaluator::read(const Node& node, Column<double>& out, int count) {
    const Variable& variable = model_.variables[node.index];
    const std::vector<double>& all = values_[node.index];
    const Column<int>& at = elements(node.side);
    for (int k = 0; k < count; ++k) out[k] = all.empty() ? 0 : all[variable.is_shared ? 0 : at[k]];
    if (variable.type != Variable::Type::Stamp) return;
    for (int k = 0; k < count; ++k)
        out[k] =
            node.kind == Kind::Elapsed ? steps[k] - out[k] : (out[k] == never ? time_of_never : out[k] * model_.dt());
}

void Evaluator::draw(const Node& node, Column<double>& out, int count) {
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

void Evaluator::run(int count) {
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
