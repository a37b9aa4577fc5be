// The language's operators and functions as a network's formulas, with Brian's rules for units.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/kernel/primitives.hpp"
#include "core/language/functions.hpp"
#include "core/network/model/translator.hpp"

namespace concord::network {
namespace {

using language::dimensionless;
using language::Units;

Expr floor_quotient(Expr a, Expr b, bool are_whole) {
    const Expr rough = apply(Op::Floor, {a / b});
    if (!are_whole || !b.is_constant() || b.node().number <= 0) return rough;
    // A GPU's division may be a little low, which would put an exact multiple in the wrong place.
    return rough + select(at_most(b, a - rough * b), 1, 0);
}

Expr power(Expr base, Expr exponent) {
    if (exponent.is(0.5)) return apply(Op::Sqrt, {base});
    const std::optional<Expr> product = exponent.is_constant() && !base.is_constant()
                                            ? kernel::whole_power(base, exponent.node().number, base.graph->constant(1))
                                            : std::nullopt;
    return product ? *product : apply(Op::Pow, {base, exponent});
}

Expr primitive_formula(std::string_view name, const Exprs& x, bool are_whole) {
    if (name == "^") return power(x[0], x[1]);
    if (name == "//") return floor_quotient(x[0], x[1], are_whole);
    if (name == "%") return x[0] - floor_quotient(x[0], x[1], are_whole) * x[1];
    if (name == "not") return negation(x[0]);
    if (name == "clip") return clipped(x[0], x[1], x[2]);
    Node node{Kind::Operation, kernel::operation_named(name).value()};
    std::ranges::transform(x, node.operands.begin(), &Expr::id);
    return x[0].graph->add(node);
}

Expr expanded(const language::Builtin& function, const Exprs& arguments, bool are_whole) {
    return language::expand(
        function, arguments,
        [&](std::string_view name, const Exprs& x) { return primitive_formula(name, x, are_whole); },
        [&](double number) { return arguments[0].graph->constant(number); });
}

void check_arguments(const language::Builtin& function, const std::vector<Typed>& arguments) {
    const std::string_view name = function.name;
    if (std::ssize(arguments) != function.arity)
        throw InputError(fmt::format("{} takes {} argument(s), not {}", name, function.arity, arguments.size()));
    const bool needs_one_unit =
        function.units == Units::Same || function.units == Units::Compared || function.units == Units::Times;
    for (const Typed& argument : arguments) {
        const std::string unit = to_string(argument.dimension);
        if (function.takes == language::ValueKind::Condition && !argument.is_condition())
            throw InputError(fmt::format("'{}' takes conditions, such as v > 10*mV, and not numbers", name));
        if (function.units == Units::None && argument.dimension != dimensionless)
            throw InputError(
                fmt::format("{} takes a number with no unit, but this has {}; divide by a unit", name, unit));
        if (needs_one_unit && argument.dimension != arguments[0].dimension) {
            throw InputError(fmt::format("'{}' needs values of one unit, but these have the units {} and {}", name,
                                         to_string(arguments[0].dimension), unit));
        }
    }
    if (function.units == Units::Times && arguments[0].dimension != language::time_dimension)
        throw InputError(fmt::format("{} needs two values with a unit of time", name));
}

Dimension dimension_of(Units rule, const std::vector<Typed>& x) {
    switch (rule) {
        case Units::Same: return x[0].dimension;
        case Units::Product: return x[0].dimension * x[1].dimension;
        case Units::Quotient: return x[0].dimension / x[1].dimension;
        case Units::Root: return x[0].dimension.raised_to(0.5);
        case Units::Power:
            if (x[1].dimension != dimensionless)
                throw InputError(
                    fmt::format("an exponent can have no unit, but this has {}", to_string(x[1].dimension)));
            if (x[1].value.is_constant()) return x[0].dimension.raised_to(x[1].value.node().number);
            if (x[0].dimension != dimensionless)
                throw InputError("a value with a unit can be raised only to a constant power");
            return dimensionless;
        default: return dimensionless;
    }
}

}  // namespace

Expr truncated(Expr value) {
    return expanded(*language::find_builtin("int", language::InEquations), {value}, false);
}

Expr exprel(Expr x) {
    return expanded(*language::find_builtin("exprel", language::InEquations), {x}, false);
}

Expr timestep(Expr time, Expr dt) {
    return expanded(*language::find_builtin("timestep", language::InEquations), {time, dt}, false);
}

std::vector<std::string> function_names() {
    return language::function_names(language::InEquations);
}

Typed call_function(const std::string& name, const std::vector<Typed>& arguments) {
    const language::Builtin& function = *language::find_builtin(name, language::InEquations);
    check_arguments(function, arguments);
    std::vector<Typed> taken = arguments;
    Exprs values;
    for (Typed& argument : taken) {
        if (argument.is_condition() && function.takes == language::ValueKind::Number)
            argument = {argument.number(), {}, true};
        values.push_back(argument.value);
    }
    const bool are_whole = std::ranges::all_of(taken, &Typed::is_integer);
    if (name == "int" && are_whole) return taken[0];
    const Dimension dimension = dimension_of(function.units, taken);
    const Expr value = expanded(function, values, are_whole);
    const bool is_product = function.units != Units::Power ||
                            (value.node().op != Op::Pow && !values[0].is_constant() && values[1].node().number >= 0);
    return {value, dimension,
            function.whole == language::Whole::Always ||
                (function.whole == language::Whole::LikeArguments && are_whole && is_product)};
}

}  // namespace concord::network
