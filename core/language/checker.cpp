#include "core/language/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "core/base/text.hpp"

namespace concord::language {
namespace {

// Calls are inlined, so these limits hold for the text with every call written out.
constexpr long size_limit = 20'000;
constexpr int depth_limit = 400;

std::string_view describe(ValueKind kind) {
    return kind == ValueKind::Number ? "a number" : "a condition";
}

Variables as_variables(const std::vector<std::string>& inputs) {
    Variables variables{{"pi", {}}};
    for (const std::string& input : inputs) variables[input] = {.inputs = {input}};
    return variables;
}

class Checker {
public:
    Checker() {
        for (const Builtin& builtin : builtins) callable_[std::string(builtin.name)] = {builtin};
    }

    void define(const Function& function) {
        if (callable_.contains(function.name)) {
            throw InputError(function.place, fmt::format("there is already a function named '{}'", function.name));
        }
        Variables variables = as_variables(function.arguments);
        if (variables.size() != function.arguments.size() + 1) {
            throw InputError(function.place, "each argument needs a name of its own, and 'pi' is taken");
        }
        for (const std::string& argument : function.arguments) variables[argument].assignable = true;
        run(function.body, variables);
        const ValueKind gives = value(function.result, variables).kind;
        const Builtin signature{{}, static_cast<int>(function.arguments.size()), ValueKind::Number, gives};
        callable_[function.name] = {signature, size_, deepest_};
        size_ = 0;
        deepest_ = 0;
    }

    void run(std::span<const Statement> statements, Variables& variables) {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::For) {
                loop(statement, variables);
            } else {
                assign(statement, variables);
            }
        }
    }

    Variable expect(ValueKind kind, const Expression& expression, const Variables& variables) {
        Variable found = value(expression, variables);
        if (found.kind != kind) {
            throw InputError(expression.place,
                             fmt::format("expected {}, found {}", describe(kind), describe(found.kind)));
        }
        return found;
    }

private:
    struct Callable {
        Builtin signature;
        long size = 0;
        int depth = 0;
    };

    void grow(const Place& place, long size, int depth) {
        size_ += size;
        deepest_ = std::max(deepest_, depth_ + depth);
        if (size_ > size_limit || deepest_ > depth_limit) {
            throw InputError(place, fmt::format("with its calls written out, this is over the limit of {} operations, "
                                                "nested {} deep",
                                                size_limit, depth_limit));
        }
    }

    void assign(const Statement& statement, Variables& variables) {
        const auto earlier = variables.find(statement.name);
        const bool is_new = earlier == variables.end();
        if (!is_new && !earlier->second.assignable) {
            throw InputError(statement.place,
                             fmt::format("'{}' cannot be changed; choose another name", statement.name));
        }
        Variable variable = is_new ? value(statement.operands[0], variables)
                                   : expect(earlier->second.kind, statement.operands[0], variables);
        variable.assignable = true;
        variables[statement.name] = variable;
    }

    Variables with_counter(const std::string& name, const Place& place, std::span<const Expression> range,
                           Variables variables) {
        if (variables.contains(name)) throw InputError(place, fmt::format("'{}' is in use; choose another name", name));
        Variable counter = expect(ValueKind::Number, range[0], variables);
        counter.inputs.merge(expect(ValueKind::Number, range[1], variables).inputs);
        counter.assignable = false;
        grow(place, static_cast<long>(variables.size()), 1);
        variables[name] = counter;
        return variables;
    }

    void loop(const Statement& statement, Variables& variables) {
        Variables inner = with_counter(statement.name, statement.place, statement.operands, variables);
        ++depth_;
        run(statement.body, inner);
        --depth_;
        // Values pass among the changed variables from one turn to the next, so each may depend on all.
        std::set<std::string> changed;
        collect_assigned(statement.body, changed);
        std::set<std::string> inputs = inner[statement.name].inputs;
        for (const std::string& name : changed) {
            for (const Variables* scope : {&inner, &variables}) {
                if (scope->contains(name)) inputs.insert(scope->at(name).inputs.begin(), scope->at(name).inputs.end());
            }
        }
        for (const std::string& name : changed) {
            if (variables.contains(name)) variables[name].inputs = inputs;
        }
    }

    Variable value(const Expression& expression, const Variables& variables) {
        ++depth_;
        grow(expression.place, 1, 0);
        Variable result;
        switch (expression.kind) {
            case Expression::Kind::Number: break;
            case Expression::Kind::Name: result = look_up("name", expression, variables); break;
            case Expression::Kind::Call: result = call(expression, variables); break;
            case Expression::Kind::Sum:
            case Expression::Kind::Integral: result = series(expression, variables); break;
            default: assert(false && "only array expressions have these");
        }
        --depth_;
        return result;
    }

    template <typename Entry>
    static const Entry& look_up(std::string_view what, const Expression& use,
                                const std::map<std::string, Entry>& known) {
        if (const auto found = known.find(use.name); found != known.end()) return found->second;
        std::vector<std::string> names;
        names.reserve(known.size());
        for (const auto& entry : known) names.push_back(entry.first);
        throw InputError(use.place, unknown_name(what, use.name, names));
    }

    Variable call(const Expression& expression, const Variables& variables) {
        const bool is_choice = expression.name == "if";
        const Callable callee = is_choice ? Callable{{"if", 3}} : look_up("function", expression, callable_);
        if (std::ssize(expression.operands) != callee.signature.arity) {
            throw InputError(expression.place, fmt::format("'{}' takes {} argument(s), not {}", expression.name,
                                                           callee.signature.arity, expression.operands.size()));
        }
        grow(expression.place, callee.size, callee.depth);
        Variable result{callee.signature.gives};
        for (std::size_t i = 0; i < expression.operands.size(); ++i) {
            const ValueKind kind = is_choice && i == 0 ? ValueKind::Condition : callee.signature.takes;
            result.inputs.merge(expect(kind, expression.operands[i], variables).inputs);
        }
        return result;
    }

    Variable series(const Expression& expression, const Variables& variables) {
        Variables inner = with_counter(expression.name, expression.place, expression.operands, variables);
        Variable result = expect(ValueKind::Number, expression.operands[2], inner);
        result.inputs.merge(inner[expression.name].inputs);
        if (expression.kind == Expression::Kind::Integral) {
            result.inputs.merge(expect(ValueKind::Number, expression.operands[3], variables).inputs);
        }
        return result;
    }

    std::map<std::string, Callable> callable_;
    long size_ = 0;
    int depth_ = 0;
    int deepest_ = 0;
};

}  // namespace

Variables check(std::span<const Function> functions, std::span<const Statement> statements,
                const std::vector<std::string>& inputs) {
    Checker checker;
    for (const Function& function : functions) checker.define(function);
    Variables variables = as_variables(inputs);
    checker.run(statements, variables);
    return variables;
}

std::set<std::string> check(const Expression& expression, const std::vector<std::string>& inputs) {
    return Checker().expect(ValueKind::Number, expression, as_variables(inputs)).inputs;
}

}  // namespace concord::language
