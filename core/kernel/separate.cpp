#include "core/kernel/separate.hpp"

#include <algorithm>

namespace concord::kernel {
namespace {

using Sum = std::vector<Product>;

class Separator {
public:
    Separator(const Kernel& fragment, std::span<const int> variables, std::size_t product_limit)
        : fragment_(fragment), sets_(dependence(fragment, variables)), product_limit_(product_limit) {
        for (std::size_t i = 0; i < variables.size(); ++i) groups_.push_back(VariableSet{1} << i);
    }

    Separation separate(Value root) {
        // A factor that cannot be split joins its variables' groups, which may spare other splits: so repeat.
        for (;;) {
            const std::size_t groups_before = groups_.size();
            visits_left_ = 500;
            Sum products = expand(root);
            if (groups_.size() == groups_before) return {groups_, std::move(products)};
        }
    }

private:
    bool spans_groups(VariableSet set) const {
        return std::count_if(groups_.begin(), groups_.end(), [&](VariableSet group) { return (group & set) != 0; }) > 1;
    }

    Factor whole(Value v, bool divides = false) {
        if (spans_groups(sets_[v])) {
            VariableSet joined = 0;
            for (const VariableSet group : groups_) joined |= (group & sets_[v]) != 0 ? group : 0;
            std::erase_if(groups_, [&](VariableSet group) { return (group & joined) != 0; });
            groups_.push_back(joined);
        }
        return {v, divides, sets_[v]};
    }

    static Sum negated(Sum sum) {
        for (Product& product : sum) product.negative = !product.negative;
        return sum;
    }

    static Sum multiplied(const Sum& left, const Sum& right) {
        Sum sum;
        for (const Product& a : left) {
            for (const Product& b : right) {
                sum.push_back({a.negative != b.negative, a.factors});
                sum.back().factors.insert(sum.back().factors.end(), b.factors.begin(), b.factors.end());
            }
        }
        return sum;
    }

    /// Empty where the value is not a sum, product or quotient worth splitting.
    Sum split(Value v) {
        const auto [a, b, c] = fragment_[v].operands;
        const Op op = fragment_[v].op;
        if (op == Op::Negate) return negated(expand(a));
        if (op == Op::Divide) return multiplied(expand(a), {{false, {whole(b, true)}}});
        if (op != Op::Multiply && !((op == Op::Add || op == Op::Subtract) && spans_groups(sets_[v]))) return {};
        Sum left = expand(a);
        const Sum right = op == Op::Subtract ? negated(expand(b)) : expand(b);
        if (op == Op::Multiply) return multiplied(left, right);
        left.insert(left.end(), right.begin(), right.end());
        return left;
    }

    Sum expand(Value v) {
        if (sets_[v] != 0 && --visits_left_ > 0) {
            Sum sum = split(v);
            if (!sum.empty() && sum.size() <= product_limit_) return sum;
        }
        return {{false, {whole(v)}}};
    }

    const Kernel& fragment_;
    std::vector<VariableSet> sets_;
    std::size_t product_limit_;
    std::vector<VariableSet> groups_;
    int visits_left_ = 0;  // values are shared, so a walk without a bound could take exponential time
};

}  // namespace

std::vector<VariableSet> dependence(const Kernel& fragment, std::span<const int> variables) {
    const std::vector<Value> regions = enclosing_regions(fragment);
    std::vector<VariableSet> sets(fragment.code.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (Value v = 0; v < fragment.size(); ++v) {
            const Instruction& at = fragment[v];
            const Value target = at.op == Op::Update ? at.operands[0] : v;
            VariableSet found = sets[target] | (at.op == Op::Carried ? sets[regions[v]] : 0);
            for (const Value operand : at.operands) found |= operand == none ? 0 : sets[operand];
            const auto variable = std::find(variables.begin(), variables.end(), at.index);
            if (at.op == Op::Input && variable != variables.end())
                found |= VariableSet{1} << (variable - variables.begin());
            changed = changed || found != sets[target];
            sets[target] = found;
        }
    }
    return sets;
}

Separation separate(const Kernel& fragment, Value root, std::span<const int> variables, std::size_t product_limit) {
    return Separator(fragment, variables, product_limit).separate(root);
}

}  // namespace concord::kernel
