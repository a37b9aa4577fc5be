#include "core/kernel/lower.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/base/gauss_legendre.hpp"

namespace concord::kernel {
namespace {

using language::Expression;
using language::Statement;

constexpr int panel_points = 16;
/// The phase that a panel of 16 Gauss points integrates to rounding error.
constexpr double panel_radians = 14;

/// Multiplies out a small whole power, which is faster and more exact than pow.
Term power(Term base, Term exponent) {
    const Instruction given = (*base.builder).kernel()[exponent.value];
    if (given.op == Op::Constant && given.number == 0.5) return apply(Op::Sqrt, {base});
    if (given.op != Op::Constant || given.number != std::floor(given.number) || std::abs(given.number) > 32) {
        return apply(Op::Pow, {base, exponent});
    }
    Term product = base.builder->constant(base.type(), 1);
    for (auto rest = static_cast<unsigned>(std::abs(given.number)); rest != 0; rest /= 2, base = base * base) {
        if (rest % 2 == 1) product = product * base;
    }
    return given.number < 0 ? 1 / product : product;
}

Term call_builtin(const std::string& name, const Terms& a) {
    using Lowering = Term (*)(const Terms&);
    static const std::map<std::string_view, Lowering> composed = {
        {"+", [](const Terms& x) { return x[0] + x[1]; }},
        {"-", [](const Terms& x) { return x[0] - x[1]; }},
        {"*", [](const Terms& x) { return x[0] * x[1]; }},
        {"/", [](const Terms& x) { return x[0] / x[1]; }},
        {"^", [](const Terms& x) { return power(x[0], x[1]); }},
        {"pow", [](const Terms& x) { return power(x[0], x[1]); }},
        {"unary -", [](const Terms& x) { return -x[0]; }},
        {"<", [](const Terms& x) { return x[0] < x[1]; }},
        {"<=", [](const Terms& x) { return x[0] <= x[1]; }},
        {">", [](const Terms& x) { return x[1] < x[0]; }},
        {">=", [](const Terms& x) { return x[1] <= x[0]; }},
        {"==", [](const Terms& x) { return equal(x[0], x[1]); }},
        {"!=", [](const Terms& x) { return negation(equal(x[0], x[1])); }},
        {"and",
         [](const Terms& x) {
             return apply(Op::And, {x[0], x[1]});
         }},
        {"or",
         [](const Terms& x) {
             return apply(Op::Or, {x[0], x[1]});
         }},
        {"not", [](const Terms& x) { return negation(x[0]); }},
        {"if", [](const Terms& x) { return select(x[0], x[1], x[2]); }},
        {"min", [](const Terms& x) { return minimum(x[0], x[1]); }},
        {"max", [](const Terms& x) { return maximum(x[0], x[1]); }},
        {"log10", [](const Terms& x) { return apply(Op::Log, {x[0]}) * std::numbers::log10e; }},
        {"bessel_j1", [](const Terms& x) { return 0.5 * x[0] * apply(Op::DiscForm, {x[0]}); }},
    };
    if (const auto found = composed.find(name); found != composed.end()) return found->second(a);
    const auto* found = std::find_if(functions.begin(), functions.end(), [&](const auto& f) { return f.name == name; });
    assert(found != functions.end());
    const auto op = static_cast<Op>(static_cast<int>(Op::Abs) + (found - functions.begin()));
    return a.size() == 1 ? apply(op, {a[0]}) : apply(op, {a[0], a[1]});
}

/// A number of turns, kept within the limit.
struct Turns {
    explicit Turns(Term wanted)
        : allowed(wanted <= turn_limit),
          count(convert(Type::Int32, select(apply(Op::And, {allowed, 0 < wanted}), wanted, 0))) {}

    Term checked(Term result) const {
        return is_real(result.type()) ? select(allowed, result, std::numeric_limits<double>::quiet_NaN()) : result;
    }

    Term allowed;
    Term count;
};

class Lowerer {
public:
    Lowerer(Builder& builder, Type real, std::span<const language::Function> defined)
        : builder_(builder), real_(real), defined_(defined) {}

    void run(std::span<const Statement> statements, Bindings& bindings) {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::For) {
                loop(statement, bindings);
            } else {
                const Term assigned = value(statement.operands[0], bindings);
                bindings[statement.name] = assigned;
            }
        }
    }

    Term value(const Expression& expression, const Bindings& bindings) {
        switch (expression.kind) {
            case Expression::Kind::Number: return builder_.constant(real_, expression.number);
            case Expression::Kind::Name:
                return expression.name == "pi" ? builder_.constant(real_, std::numbers::pi)
                                               : bindings.at(expression.name);
            case Expression::Kind::Call: return call(expression, bindings);
            case Expression::Kind::Sum: return sum(expression, bindings);
            default: return integral(expression, bindings);
        }
    }

private:
    Term call(const Expression& expression, const Bindings& bindings) {
        Terms arguments;
        for (const Expression& operand : expression.operands) arguments.push_back(value(operand, bindings));
        for (const language::Function& function : defined_) {
            if (function.name != expression.name) continue;
            Bindings locals;
            for (std::size_t i = 0; i < arguments.size(); ++i) locals[function.arguments[i]] = arguments[i];
            run(function.body, locals);
            return value(function.result, locals);
        }
        return call_builtin(expression.name, arguments);
    }

    static Turns turns_between(Term first, Term last) { return Turns(apply(Op::Floor, {last - first}) + 1); }

    void loop(const Statement& statement, Bindings& bindings) {
        std::set<std::string> changed;
        language::collect_assigned(statement.body, changed);
        std::erase_if(changed, [&](const std::string& name) { return !bindings.contains(name); });
        const auto values_in = [&](const Bindings& scope) {
            Terms terms;
            for (const std::string& name : changed) terms.push_back(scope.at(name));
            return terms;
        };
        const Term first = value(statement.operands[0], bindings);
        const Turns turns = turns_between(first, value(statement.operands[1], bindings));
        const Terms last = builder_.loop(turns.count, values_in(bindings), [&](Term turn, const Terms& carried) {
            Bindings inner = bindings;
            auto next = carried.begin();
            for (const std::string& name : changed) inner[name] = *next++;
            inner[statement.name] = first + convert(real_, turn);
            run(statement.body, inner);
            return values_in(inner);
        });
        auto next = last.begin();
        for (const std::string& name : changed) bindings[name] = turns.checked(*next++);
    }

    Term sum(const Expression& expression, Bindings bindings) {
        const Term first = value(expression.operands[0], bindings);
        const Turns turns = turns_between(first, value(expression.operands[1], bindings));
        return turns.checked(builder_.sum(turns.count, real_, 1, [&](Term turn) {
            bindings[expression.name] = first + convert(real_, turn);
            return Terms{value(expression.operands[2], bindings)};
        })[0]);
    }

    Term integral(const Expression& expression, Bindings bindings) {
        const UnitRule rule = unit_gauss_legendre(panel_points / 2);
        const Term from = value(expression.operands[0], bindings);
        const Term phase = apply(Op::Abs, {value(expression.operands[3], bindings)});
        const Term panels = apply(Op::Floor, {phase / panel_radians}) + 1;
        const Term width = (value(expression.operands[1], bindings) - from) / panels;
        const Turns turns(panels);
        const Terms total = builder_.sum(turns.count, real_, 1, [&](Term panel) {
            return builder_.sum(builder_.integer(panel_points), real_, 1, [&](Term point) {
                bindings[expression.name] =
                    from + width * (convert(real_, panel) + builder_.table(real_, rule.x, point));
                const Term integrand = value(expression.operands[2], bindings);
                return Terms{builder_.table(real_, rule.weight, point) * integrand};
            });
        });
        return turns.checked(width * total[0]);
    }

    Builder& builder_;
    Type real_;
    std::span<const language::Function> defined_;
};

}  // namespace

void lower(Builder& builder, Type real, std::span<const language::Function> defined,
           std::span<const Statement> statements, Bindings& bindings) {
    Lowerer(builder, real, defined).run(statements, bindings);
}

Term lower(Builder& builder, Type real, const Expression& expression, const Bindings& bindings) {
    return Lowerer(builder, real, {}).value(expression, bindings);
}

}  // namespace concord::kernel
