#include "core/language/functions.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "core/language/parser.hpp"

namespace concord::language {
namespace {

constexpr unsigned in_models = InModels;
constexpr unsigned in_equations = InEquations;
constexpr unsigned in_both = InModels | InEquations;
constexpr ValueKind a_number = ValueKind::Number;
constexpr ValueKind a_condition = ValueKind::Condition;

// A name here is reserved in its dialects, so giving an old dialect a common word would break studies that use it.
// clang-format off
constexpr auto builtin_table = std::to_array<Builtin>({
    {"+", in_both, 2, "", Units::Same, Whole::LikeArguments},
    {"-", in_both, 2, "", Units::Same, Whole::LikeArguments},
    {"unary -", in_both, 1, "", Units::Same, Whole::LikeArguments},
    {"*", in_both, 2, "", Units::Product, Whole::LikeArguments},
    {"/", in_both, 2, "", Units::Quotient},
    {"^", in_both, 2, "", Units::Power, Whole::LikeArguments},
    {"//", in_equations, 2, "", Units::Compared, Whole::Always},
    {"%", in_equations, 2, "", Units::Same, Whole::LikeArguments},
    {"<", in_both, 2, "", Units::Compared, Whole::Never, a_number, a_condition},
    {"<=", in_both, 2, "", Units::Compared, Whole::Never, a_number, a_condition},
    {"==", in_both, 2, "", Units::Compared, Whole::Never, a_number, a_condition},
    {">", in_both, 2, "y < x", Units::Compared, Whole::Never, a_number, a_condition},
    {">=", in_both, 2, "y <= x", Units::Compared, Whole::Never, a_number, a_condition},
    {"!=", in_both, 2, "not (x == y)", Units::Compared, Whole::Never, a_number, a_condition},
    {"and", in_both, 2, "", Units::None, Whole::Never, a_condition, a_condition},
    {"or", in_both, 2, "", Units::None, Whole::Never, a_condition, a_condition},
    {"not", in_both, 1, "", Units::None, Whole::Never, a_condition, a_condition},

    {"abs", in_both, 1, "", Units::Same, Whole::LikeArguments},
    {"floor", in_both, 1, "", Units::Same, Whole::Always},
    {"ceil", in_equations, 1, "-floor(-x)", Units::Same, Whole::Always},
    {"int", in_equations, 1, "if x < 0 then -floor(-x) else floor(x)", Units::None, Whole::Always},
    {"sign", in_equations, 1, "if 0 < x then 1 else (if x < 0 then -1 else 0)", Units::Dropped, Whole::Always},
    {"clip", in_equations, 3, "", Units::Same, Whole::LikeArguments},
    {"min", in_models, 2}, {"max", in_models, 2},
    {"timestep", in_equations, 2, "int((x + 0.001*y)/y)", Units::Times, Whole::Always},

    {"sqrt", in_both, 1, "", Units::Root}, {"cbrt", in_models}, {"pow", in_models, 2, "x^y"},
    {"exp", in_both}, {"expm1", in_both}, {"exprel", in_equations, 1, "if x == 0 then 1 else expm1(x)/x"},
    {"log", in_both}, {"log1p", in_both}, {"log10", in_both, 1, "log(x)/2.302585092994046"},
    {"sin", in_both}, {"cos", in_both}, {"tan", in_both}, {"sinh", in_both}, {"cosh", in_both}, {"tanh", in_both},
    {"asin", in_models}, {"acos", in_models}, {"atan", in_models}, {"atan2", in_models, 2},
    {"arcsin", in_equations, 1, "asin(x)"}, {"arccos", in_equations, 1, "acos(x)"}, {"arctan", in_equations, 1, "atan(x)"},
    {"erf", in_models}, {"erfc", in_models}, {"gamma", in_models}, {"lgamma", in_models},
    {"bessel_j0", in_models}, {"bessel_j1", in_models, 1, "0.5*x*disc_form(x)"},
    {"sinc", in_models}, {"disc_form", in_models}, {"sphere_form", in_models},

    // Each call has a stream of random numbers of its own, which the translator of equations gives it.
    {"rand", in_equations, 0}, {"randn", in_equations, 0}, {"poisson", in_equations},

    // A name that starts with "cum" is the scan of the reduction that follows.
    {"transpose", InArrays}, {"cumsum", InArrays}, {"cumprod", InArrays}, {"cummax", InArrays}, {"cummin", InArrays},
    {"sum", InArrays}, {"mean", InArrays}, {"max", InArrays}, {"min", InArrays},
});
// clang-format on

}  // namespace

std::span<const Builtin> builtins() {
    return builtin_table;
}

const Builtin* find_builtin(std::string_view name, Dialect dialect) {
    const auto* found = std::ranges::find_if(
        builtin_table, [&](const Builtin& row) { return row.name == name && (row.dialects & dialect) != 0; });
    return found == builtin_table.end() ? nullptr : found;
}

std::vector<std::string> function_names(Dialect dialect) {
    std::vector<std::string> names;
    for (const Builtin& row : builtin_table) {
        const bool is_operator = !is_letter(row.name[0]) || row.name == "unary -" || row.takes == a_condition;
        if ((row.dialects & dialect) != 0 && !is_operator) names.emplace_back(row.name);
    }
    return names;
}

const Expression& definition_of(const Builtin& function) {
    static const auto parsed = [] {
        std::array<Expression, builtin_table.size()> all;
        for (std::size_t k = 0; k < builtin_table.size(); ++k) {
            if (!builtin_table.at(k).definition.empty())
                all.at(k) = parse_expression(builtin_table.at(k).definition, {});
        }
        return all;
    }();
    return parsed.at(&function - builtin_table.data());
}

}  // namespace concord::language
