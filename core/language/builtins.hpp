// The operators and functions that every expression may use.
#pragma once

#include <array>
#include <string_view>

namespace concord::language {

enum class ValueKind { Number, Condition };

struct Builtin {
    std::string_view name;
    int arity = 1;
    ValueKind takes = ValueKind::Number;
    ValueKind gives = ValueKind::Number;
};

// clang-format off
inline constexpr auto builtins = std::to_array<Builtin>({
    {"+", 2}, {"-", 2}, {"*", 2}, {"/", 2}, {"^", 2}, {"unary -"},
    {"<", 2, ValueKind::Number, ValueKind::Condition}, {"<=", 2, ValueKind::Number, ValueKind::Condition},
    {">", 2, ValueKind::Number, ValueKind::Condition}, {">=", 2, ValueKind::Number, ValueKind::Condition},
    {"==", 2, ValueKind::Number, ValueKind::Condition}, {"!=", 2, ValueKind::Number, ValueKind::Condition},
    {"and", 2, ValueKind::Condition, ValueKind::Condition}, {"or", 2, ValueKind::Condition, ValueKind::Condition},
    {"not", 1, ValueKind::Condition, ValueKind::Condition},
    {"abs"}, {"floor"}, {"min", 2}, {"max", 2}, {"sqrt"}, {"cbrt"}, {"pow", 2},
    {"exp"}, {"expm1"}, {"log"}, {"log1p"}, {"log10"},
    {"sin"}, {"cos"}, {"tan"}, {"asin"}, {"acos"}, {"atan"}, {"atan2", 2}, {"sinh"}, {"cosh"}, {"tanh"},
    {"erf"}, {"erfc"}, {"gamma"}, {"lgamma"},
    {"bessel_j0"}, {"bessel_j1"}, {"sinc"}, {"disc_form"}, {"sphere_form"},
});
// clang-format on

}  // namespace concord::language
