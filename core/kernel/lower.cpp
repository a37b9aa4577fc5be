#include "core/kernel/lower.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/base/gauss_legendre.hpp"
#include "core/kernel/primitives.hpp"
#include "core/language/functions.hpp"

namespace concord::kernel {
namespace {

using language::Expression;
using language::Statement;

constexpr int panel_points = 16;
/// The phase that a panel of 16 Gauss points integrates to rounding error.
constexpr double panel_radians = 14;

Term power(Term base, Term exponent) {
    const Instruction given = (*base.builder).kernel()[exponent.value];
    if (given.op != Op::Constant) return apply(Op::Pow, {base, exponent});
    if (given.number == 0.5) return apply(Op::Sqrt, {base});
    const std::optional<Term> product = whole_power(base, given.number, base.builder->constant(base.type(), 1));
    return product ? *product : apply(Op::Pow, {base, exponent});
}

Term primitive_term(std::string_view name, const Terms& x) {
    if (name == "^") return power(x[0], x[1]);
    if (name == "not") return negation(x[0]);
    if (name == "min" || name == "max") return name == "min" ? minimum(x[0], x[1]) : maximum(x[0], x[1]);
    switch (const Op op = operation_named(name).value()) {
        case Op::Less: return x[0] < x[1];
        case Op::LessEqual: return x[0] <= x[1];
        case Op::Equal: return equal(x[0], x[1]);
        case Op::Select: return select(x[0], x[1], x[2]);
        default: return x.size() == 1 ? apply(op, {x[0]}) : apply(op, {x[0], x[1]});
    }
}

/// A number of turns, kept within the limit.
struct Turns {
    explicit Turns(Term wanted)
        : allowed(wanted <= turn_limit),
          count(convert(Type::Int32, select(apply(Op::And, {allowed, 0 < wanted}), wanted, 0))) {}

    Terms checked(Terms results) const {
        for (Term& result : results) {
            if (is_real(result.type())) result = select(allowed, result, std::numeric_limits<double>::quiet_NaN());
        }
        return results;
    }

    Term allowed;
    Term count;
};

class Lowerer {
public:
    /// With a `tally`, a loop is lowered as its last turn alone, and its turns are added to the tally.
    Lowerer(Builder& builder, Type real, std::span<const language::Function> defined, Term* tally = nullptr)
        : builder_(builder), real_(real), defined_(defined), tally_(tally) {}

    void run(std::span<const Statement> statements, Bindings& bindings) {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::Assign) {
                assign(statement, bindings);
            } else {
                run_blocks(statement, bindings);
            }
        }
    }

    Term value(const Expression& expression, const Bindings& bindings) {
        switch (expression.kind) {
            case Expression::Kind::Number: return builder_.constant(real_, expression.number);
            case Expression::Kind::Name:
                return expression.name == "pi" ? builder_.constant(real_, std::numbers::pi)
                                               : bindings.at(expression.name);
            case Expression::Kind::Call: return call(expression, bindings)[0];
            case Expression::Kind::Repeat: return repeat(expression, bindings);
            default: return series(expression, bindings);
        }
    }

private:
    /// From a loop's counter or its point and weight, and the carried values, their next values.
    using Step = std::function<Terms(Term, Term, const Terms&)>;

    Terms values(std::span<const Expression> expressions, const Bindings& bindings) {
        Terms terms;
        for (const Expression& expression : expressions) terms.push_back(value(expression, bindings));
        return terms;
    }

    Terms call(const Expression& expression, const Bindings& bindings) {
        const Terms arguments = values(expression.operands, bindings);
        for (std::size_t f = defined_.size(); f-- > 0;) {
            const language::Function& function = defined_[f];
            if (function.name != expression.name) continue;
            Bindings locals;
            for (std::size_t i = 0; i < arguments.size(); ++i) locals[function.arguments[i]] = arguments[i];
            Lowerer inner(builder_, real_, defined_.first(f), tally_);
            inner.run(function.body, locals);
            if (function.result.kind == Expression::Kind::Tuple) return inner.values(function.result.operands, locals);
            return {inner.value(function.result, locals)};
        }
        const language::Builtin* builtin = language::find_builtin(expression.name, language::InModels);
        if (builtin == nullptr) return {primitive_term(expression.name, arguments)};
        return {language::expand(*builtin, arguments, primitive_term,
                                 [&](double number) { return builder_.constant(real_, number); })};
    }

    Term repeat(const Expression& expression, const Bindings& bindings) {
        const Term wanted = value(expression.operands[0], bindings);
        Term found = builder_.constant(real_, 0);
        for (int number = 1; bindings.contains(language::repeat_name(expression.name, number)); ++number)
            found = select(equal(wanted, number), bindings.at(language::repeat_name(expression.name, number)), found);
        return found;
    }

    void assign(const Statement& statement, Bindings& bindings) {
        const Terms results =
            statement.more_names.empty() ? values(statement.operands, bindings) : call(statement.operands[0], bindings);
        bindings[statement.name] = results[0];
        for (std::size_t i = 1; i < results.size(); ++i) bindings[statement.more_names[i - 1]] = results[i];
    }

    static Turns turns_between(Term first, Term last) { return Turns(apply(Op::Floor, {last - first}) + 1); }

    Terms tallied(Term turns, const std::function<Terms()>& one_turn) {
        const Term before = std::exchange(*tally_, builder_.constant(real_, 0));
        Terms results = one_turn();
        *tally_ = before + convert(real_, turns) * maximum(*tally_, builder_.constant(real_, 1));
        return results;
    }

    Terms over_whole_steps(Term first, Term last, const Terms& initial, const Step& step) {
        const Turns turns = turns_between(first, last);
        if (tally_ != nullptr) return tallied(turns.count, [&] { return step(last, {}, initial); });
        return turns.checked(builder_.loop(turns.count, initial, [&](Term turn, const Terms& carried) {
            return step(first + convert(real_, turn), {}, carried);
        }));
    }

    Terms over_gauss_points(Term from, Term to, Term phase, const Terms& initial, const Step& step) {
        const UnitRule rule = unit_gauss_legendre(panel_points / 2);
        const Term panels = apply(Op::Floor, {apply(Op::Abs, {phase}) / panel_radians}) + 1;
        const Term width = (to - from) / panels;
        const Turns turns(panels);
        if (tally_ != nullptr) return tallied(turns.count * panel_points, [&] { return step(to, width, initial); });
        return turns.checked(builder_.loop(turns.count, initial, [&](Term panel, const Terms& so_far) {
            return builder_.loop(builder_.integer(panel_points), so_far, [&](Term point, const Terms& carried) {
                const Term place = from + width * (convert(real_, panel) + builder_.table(real_, rule.x, point));
                return step(place, width * builder_.table(real_, rule.weight, point), carried);
            });
        }));
    }

    Terms only_if(Term condition, const Terms& otherwise, const std::function<Terms()>& block) {
        if (tally_ == nullptr) return builder_.when(condition, otherwise, block);
        const Term before = *tally_;
        Terms results = block();
        *tally_ = select(condition, *tally_, before);
        for (std::size_t i = 0; i < results.size(); ++i) results[i] = select(condition, results[i], otherwise[i]);
        return results;
    }

    void run_blocks(const Statement& statement, Bindings& bindings) {
        std::set<std::string> changed = language::assigned_by(statement);
        std::erase_if(changed, [&](const std::string& name) { return !bindings.contains(name); });
        const auto store = [&](Bindings& scope, const Terms& terms) {
            auto next = terms.begin();
            for (const std::string& name : changed) scope[name] = *next++;
        };
        const auto after = [&](std::span<const Statement> block, Bindings scope) {
            run(block, scope);
            Terms terms;
            for (const std::string& name : changed) terms.push_back(scope.at(name));
            return terms;
        };
        const Step step = [&](Term counter, Term weight, const Terms& carried) {
            Bindings inner = bindings;
            store(inner, carried);
            inner[statement.name] = counter;
            if (weight) inner[statement.more_names[0]] = weight;
            return after(statement.body, std::move(inner));
        };
        const Terms given = values(statement.operands, bindings);
        Terms last = after({}, bindings);
        if (statement.kind == Statement::Kind::For) {
            last = over_whole_steps(given[0], given[1], last, step);
        } else if (statement.kind == Statement::Kind::Integrate) {
            last = over_gauss_points(given[0], given[1], given[2], last, step);
        } else {
            last = only_if(given[0], last, [&] { return after(statement.body, bindings); });
            if (!statement.otherwise.empty())
                last = only_if(negation(given[0]), last, [&] { return after(statement.otherwise, bindings); });
        }
        store(bindings, last);
    }

    /// A sum or an integral.
    Term series(const Expression& expression, const Bindings& bindings) {
        const Step add = [&](Term counter, Term weight, const Terms& total) {
            Bindings inner = bindings;
            inner[expression.name] = counter;
            const Term term = value(expression.operands[2], inner);
            return Terms{total[0] + (weight ? weight * term : term)};
        };
        const Terms ends = values(std::span(expression.operands).first(2), bindings);
        const Terms zero{builder_.constant(real_, 0)};
        if (expression.kind == Expression::Kind::Sum) return over_whole_steps(ends[0], ends[1], zero, add)[0];
        return over_gauss_points(ends[0], ends[1], value(expression.operands[3], bindings), zero, add)[0];
    }

    Builder& builder_;
    Type real_;
    std::span<const language::Function> defined_;
    Term* tally_;
};

}  // namespace

void lower(Builder& builder, Type real, std::span<const language::Function> defined,
           std::span<const Statement> statements, Bindings& bindings) {
    Lowerer(builder, real, defined).run(statements, bindings);
}

Term estimate_turns(Builder& builder, Type real, std::span<const language::Function> defined,
                    std::span<const Statement> statements, Bindings bindings) {
    Term tally = builder.constant(real, 0);
    Lowerer(builder, real, defined, &tally).run(statements, bindings);
    return tally;
}

Term lower(Builder& builder, Type real, const Expression& expression, const Bindings& bindings) {
    return Lowerer(builder, real, {}).value(expression, bindings);
}

}  // namespace concord::kernel
