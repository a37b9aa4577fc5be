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
        for (const Builtin& builtin : builtins()) {
            if ((builtin.dialects & InModels) != 0) callable_[std::string(builtin.name)] = {builtin};
        }
    }

    void define(const Function& function) {
        // A file may take a name from the files before it, so that a new shared function breaks no model.
        const auto earlier = callable_.find(function.name);
        if (earlier != callable_.end() &&
            (earlier->second.file.empty() || earlier->second.file == function.place.file)) {
            throw InputError(function.place, fmt::format("there is already a function named '{}'", function.name));
        }
        Variables variables = as_variables(function.arguments);
        if (variables.size() != function.arguments.size() + 1) {
            throw InputError(function.place, "each argument needs a name of its own, and 'pi' is taken");
        }
        for (const std::string& argument : function.arguments) variables[argument].assignable = true;
        run(function.body, variables);
        const bool gives_many = function.result.kind == Expression::Kind::Tuple;
        const ValueKind gives = value(function.result, variables).kind;
        const Builtin signature{.arity = static_cast<int>(function.arguments.size()), .gives = gives};
        callable_[function.name] = {signature, size_, deepest_, gives_many ? function.result.operands.size() : 1,
                                    function.place.file};
        size_ = 0;
        deepest_ = 0;
    }

    void run(std::span<const Statement> statements, Variables& variables) {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::Assign) {
                assign(statement, variables);
            } else {
                run_blocks(statement, variables);
            }
        }
    }

    Variable expect(ValueKind kind, const Expression& expression, const Variables& variables) {
        return require_kind(kind, value(expression, variables), expression.place);
    }

private:
    struct Callable {
        Builtin signature;
        long size = 0;
        int depth = 0;
        std::size_t results = 1;
        /// Empty for a built-in function.
        std::string file;
    };

    static Variable require_kind(ValueKind kind, Variable found, const Place& place) {
        if (found.kind == kind) return found;
        throw InputError(place, fmt::format("expected {}, found {}", describe(kind), describe(found.kind)));
    }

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
        const Expression& given = statement.operands[0];
        std::vector<std::string> names = statement.more_names;
        names.push_back(statement.name);
        if (names.size() > 1 && given.kind != Expression::Kind::Call)
            throw InputError(given.place, fmt::format("expected a function with {} results", names.size()));
        Variable variable = names.size() > 1 ? call(given, variables, names.size()) : value(given, variables);
        variable.assignable = true;
        for (const std::string& name : names) {
            if (const auto earlier = variables.find(name); earlier != variables.end()) {
                if (!earlier->second.assignable)
                    throw InputError(statement.place, fmt::format("'{}' cannot be changed; choose another name", name));
                require_kind(earlier->second.kind, variable, given.place);
            }
            variables[name] = variable;
        }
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

    /// The variables that a statement's block starts with, and the inputs that decide how often it runs.
    std::pair<Variables, std::set<std::string>> enter(const Statement& statement, const Variables& variables) {
        if (statement.kind == Statement::Kind::If) {
            grow(statement.place, static_cast<long>(variables.size()), 1);
            return {variables, expect(ValueKind::Condition, statement.operands[0], variables).inputs};
        }
        Variables inner = with_counter(statement.name, statement.place, statement.operands, variables);
        std::set<std::string> inputs = inner[statement.name].inputs;
        if (statement.kind == Statement::Kind::Integrate) {
            inner = with_counter(statement.more_names[0], statement.place, statement.operands, std::move(inner));
            inputs.merge(expect(ValueKind::Number, statement.operands[2], variables).inputs);
        }
        return {std::move(inner), std::move(inputs)};
    }

    void run_blocks(const Statement& statement, Variables& variables) {
        auto [inner, inputs] = enter(statement, variables);
        Variables other = statement.otherwise.empty() ? Variables{} : inner;
        ++depth_;
        run(statement.body, inner);
        run(statement.otherwise, other);
        --depth_;
        // Values pass among the changed variables from one turn to the next, so each may depend on all.
        const std::set<std::string> changed = assigned_by(statement);
        for (const std::string& name : changed) {
            for (const Variables* scope : {&inner, &other, &variables}) {
                if (scope->contains(name)) inputs.insert(scope->at(name).inputs.begin(), scope->at(name).inputs.end());
            }
        }
        for (const std::string& name : changed) {
            if (variables.contains(name)) variables[name].inputs = inputs;
        }
    }

    Variable repeat(const Expression& expression, const Variables& variables) {
        if (!variables.contains(repeat_name(expression.name, 1))) {
            throw InputError(expression.place,
                             fmt::format("'{0}' is not repeated: there is no '{0}1'", excerpt(expression.name)));
        }
        Variable result{.inputs = expect(ValueKind::Number, expression.operands[0], variables).inputs};
        for (std::size_t number = 1; variables.contains(repeat_name(expression.name, number)); ++number) {
            grow(expression.place, 2, 0);
            const Variable& one = variables.at(repeat_name(expression.name, number));
            result.inputs.merge(require_kind(ValueKind::Number, one, expression.place).inputs);
        }
        return result;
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
            case Expression::Kind::Repeat: result = repeat(expression, variables); break;
            case Expression::Kind::Tuple:
                for (const Expression& one : expression.operands)
                    result.inputs.merge(expect(ValueKind::Number, one, variables).inputs);
                break;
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

    Variable call(const Expression& expression, const Variables& variables, std::size_t results = 1) {
        const bool is_choice = expression.name == "if";
        const Callable callee = is_choice ? Callable{{"if", InModels, 3}} : look_up("function", expression, callable_);
        if (std::ssize(expression.operands) != callee.signature.arity) {
            throw InputError(expression.place, fmt::format("'{}' takes {} argument(s), not {}", expression.name,
                                                           callee.signature.arity, expression.operands.size()));
        }
        if (callee.results != results) {
            throw InputError(expression.place,
                             fmt::format("'{}' gives {} result(s), not {}", expression.name, callee.results, results));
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
