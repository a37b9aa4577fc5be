// Brian's operators and functions, with their rules for units.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/network/model/translator.hpp"

namespace concord::network {
namespace {

using language::dimensionless;
using Arguments = const std::vector<Typed>&;

/// Of the arguments.
enum class Takes { PlainNumbers, OneUnit, AnyUnits, Conditions };

struct Function {
    std::string_view name;
    std::size_t arity;
    Takes takes;
    Typed (*call)(Arguments);
};

template <Op op>
Typed plain(Arguments x) {
    return {apply(op, {x[0].value})};
}

Typed like(Arguments x, Expr value) {
    return {value, x[0].dimension, std::all_of(x.begin(), x.end(), [](const Typed& a) { return a.is_integer; })};
}

Expr floor_of(Expr x) {
    return apply(Op::Floor, {x});
}

Expr floor_quotient(Arguments x) {
    const Expr a = x[0].value;
    const Expr b = x[1].value;
    const Expr rough = floor_of(a / b);
    if (!x[0].is_integer || !x[1].is_integer || !b.is_constant() || b.node().number <= 0) return rough;
    // A GPU's division may be a little low, which would put an exact multiple in the wrong place.
    return rough + select(at_most(b, a - rough * b), 1, 0);
}

Typed power(Arguments x) {
    const Expr exponent = x[1].value;
    if (x[1].dimension != dimensionless)
        throw InputError(fmt::format("an exponent can have no unit, but this has {}", to_string(x[1].dimension)));
    if (!exponent.is_constant() && x[0].dimension != dimensionless)
        throw InputError("a value with a unit can be raised only to a constant power");
    const double n = exponent.is_constant() ? exponent.node().number : std::nan("");
    const Dimension dimension = exponent.is_constant() ? x[0].dimension.raised_to(n) : dimensionless;
    Expr base = x[0].value;
    if (n == 0.5) return {apply(Op::Sqrt, {base}), dimension};
    if (base.is_constant() || n != std::floor(n) || std::abs(n) > 32)
        return {apply(Op::Pow, {base, exponent}), dimension};
    Expr product = base.graph->constant(1);
    for (auto rest = static_cast<unsigned>(std::abs(n)); rest != 0; rest /= 2, base = base * base) {
        if (rest % 2 == 1) product = product * base;
    }
    return {n < 0 ? 1 / product : product, dimension, x[0].is_integer && n >= 0};
}

Typed steps_in(Arguments x) {
    if (x[0].dimension != language::time_dimension) throw InputError("timestep needs two values with a unit of time");
    return {timestep(x[0].value, x[1].value), {}, true};
}

// clang-format off
const std::vector<Function>& operators() {
    static const std::vector<Function> all{
        {"+", 2, Takes::OneUnit, [](Arguments x) { return like(x, x[0].value + x[1].value); }},
        {"-", 2, Takes::OneUnit, [](Arguments x) { return like(x, x[0].value - x[1].value); }},
        {"unary -", 1, Takes::OneUnit, [](Arguments x) { return like(x, -x[0].value); }},
        {"*", 2, Takes::AnyUnits, [](Arguments x) {
             return Typed{x[0].value * x[1].value, x[0].dimension * x[1].dimension, x[0].is_integer && x[1].is_integer};
         }},
        {"/", 2, Takes::AnyUnits,
         [](Arguments x) { return Typed{x[0].value / x[1].value, x[0].dimension / x[1].dimension}; }},
        {"//", 2, Takes::OneUnit, [](Arguments x) { return Typed{floor_quotient(x), {}, true}; }},
        {"%", 2, Takes::OneUnit, [](Arguments x) { return like(x, x[0].value - floor_quotient(x) * x[1].value); }},
        {"^", 2, Takes::AnyUnits, power},
        {"<", 2, Takes::OneUnit, [](Arguments x) { return Typed{less(x[0].value, x[1].value)}; }},
        {">", 2, Takes::OneUnit, [](Arguments x) { return Typed{less(x[1].value, x[0].value)}; }},
        {"<=", 2, Takes::OneUnit, [](Arguments x) { return Typed{at_most(x[0].value, x[1].value)}; }},
        {">=", 2, Takes::OneUnit, [](Arguments x) { return Typed{at_most(x[1].value, x[0].value)}; }},
        {"==", 2, Takes::OneUnit, [](Arguments x) { return Typed{equal(x[0].value, x[1].value)}; }},
        {"!=", 2, Takes::OneUnit, [](Arguments x) { return Typed{negation(equal(x[0].value, x[1].value))}; }},
        {"and", 2, Takes::Conditions, [](Arguments x) { return Typed{both(x[0].value, x[1].value)}; }},
        {"or", 2, Takes::Conditions, [](Arguments x) { return Typed{either(x[0].value, x[1].value)}; }},
        {"not", 1, Takes::Conditions, [](Arguments x) { return Typed{negation(x[0].value)}; }},
    };
    return all;
}

const std::vector<Function>& functions() {
    constexpr Takes numbers = Takes::PlainNumbers;
    static const std::vector<Function> all{
        {"exp", 1, numbers, plain<Op::Exp>}, {"expm1", 1, numbers, plain<Op::Expm1>},
        {"log", 1, numbers, plain<Op::Log>}, {"log1p", 1, numbers, plain<Op::Log1p>},
        {"sin", 1, numbers, plain<Op::Sin>}, {"cos", 1, numbers, plain<Op::Cos>}, {"tan", 1, numbers, plain<Op::Tan>},
        {"sinh", 1, numbers, plain<Op::Sinh>}, {"cosh", 1, numbers, plain<Op::Cosh>},
        {"tanh", 1, numbers, plain<Op::Tanh>}, {"arcsin", 1, numbers, plain<Op::Asin>},
        {"arccos", 1, numbers, plain<Op::Acos>}, {"arctan", 1, numbers, plain<Op::Atan>},
        {"exprel", 1, numbers, [](Arguments x) { return Typed{exprel(x[0].value)}; }},
        {"log10", 1, numbers, [](Arguments x) { return Typed{apply(Op::Log, {x[0].value}) / std::numbers::ln10}; }},
        {"int", 1, numbers,
         [](Arguments x) { return Typed{x[0].is_integer ? x[0].value : truncated(x[0].value), {}, true}; }},
        {"sqrt", 1, Takes::AnyUnits,
         [](Arguments x) { return Typed{apply(Op::Sqrt, {x[0].value}), x[0].dimension.raised_to(0.5)}; }},
        {"abs", 1, Takes::OneUnit, [](Arguments x) { return like(x, apply(Op::Abs, {x[0].value})); }},
        {"floor", 1, Takes::OneUnit, [](Arguments x) { return Typed{floor_of(x[0].value), x[0].dimension, true}; }},
        {"ceil", 1, Takes::OneUnit, [](Arguments x) { return Typed{-floor_of(-x[0].value), x[0].dimension, true}; }},
        {"sign", 1, Takes::AnyUnits, [](Arguments x) {
             return Typed{select(less(0, x[0].value), 1, select(less(x[0].value, 0), -1, 0)), {}, true};
         }},
        {"clip", 3, Takes::OneUnit, [](Arguments x) { return like(x, clipped(x[0].value, x[1].value, x[2].value)); }},
        {"timestep", 2, Takes::OneUnit, steps_in},
        // The translator draws these. They are here for their names and their numbers of arguments.
        {"rand", 0, numbers, nullptr}, {"randn", 0, numbers, nullptr}, {"poisson", 1, numbers, nullptr},
    };
    return all;
}
// clang-format on

void check_arguments(const Function& function, Arguments arguments) {
    const std::string_view name = function.name;
    if (arguments.size() != function.arity)
        throw InputError(fmt::format("{} takes {} argument(s), not {}", name, function.arity, arguments.size()));
    for (const Typed& argument : arguments) {
        const std::string unit = to_string(argument.dimension);
        if (function.takes == Takes::Conditions && !argument.is_condition())
            throw InputError(fmt::format("'{}' takes conditions, such as v > 10*mV, and not numbers", name));
        if (function.takes == Takes::PlainNumbers && argument.dimension != dimensionless)
            throw InputError(
                fmt::format("{} takes a number with no unit, but this has {}; divide by a unit", name, unit));
        if (function.takes == Takes::OneUnit && argument.dimension != arguments[0].dimension) {
            throw InputError(fmt::format("'{}' needs values of one unit, but these have the units {} and {}", name,
                                         to_string(arguments[0].dimension), unit));
        }
    }
}

}  // namespace

Expr timestep(Expr time, Expr dt) {
    return truncated((time + 1e-3 * dt) / dt);
}

std::vector<std::string> function_names() {
    std::vector<std::string> names;
    names.reserve(functions().size());
    for (const Function& function : functions()) names.emplace_back(function.name);
    return names;
}

Typed call_function(const std::string& name, const std::vector<Typed>& arguments) {
    const auto has_name = [&](const Function& function) { return function.name == name; };
    auto found = std::find_if(operators().begin(), operators().end(), has_name);
    if (found == operators().end()) found = std::find_if(functions().begin(), functions().end(), has_name);
    check_arguments(*found, arguments);
    if (found->takes == Takes::Conditions) return found->call(arguments);
    std::vector<Typed> numbers = arguments;
    for (Typed& argument : numbers) {
        if (argument.is_condition()) argument = {argument.number(), {}, true};
    }
    return found->call(numbers);
}

}  // namespace concord::network
