#include "core/arrays/expression/number.hpp"
#include "core/kernel/host_arithmetic.hpp"
#include "core/kernel/primitives.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace concord::arrays {
namespace {

using kernel::Op;
using language::Expression;

Number literal(const Expression& node) {
    const std::string& digits = node.name;
    Number number{node.number, digits.find_first_of(".eE") == std::string::npos};
    std::int64_t whole = 0;
    if (!number.is_whole || std::from_chars(digits.data(), digits.data() + digits.size(), whole).ec != std::errc())
        return number;
    return {static_cast<double>(whole), true, whole};
}

Number computed(Op op, const Number& a, const Number& b, const Place& place) {
    if (op == Op::Divide) {
        if (b.real == 0) throw InputError(place, "this divides a number by zero");
        return {kernel::compute(op, a.real, b.real)};
    }
    const std::int64_t x = a.whole.value_or(0);
    const std::int64_t y = b.whole.value_or(0);
    std::int64_t whole = 0;
    const bool overflows = op == Op::Multiply ? __builtin_mul_overflow(x, y, &whole)
                           : op == Op::Add    ? __builtin_add_overflow(x, y, &whole)
                                              : __builtin_sub_overflow(x, y, &whole);
    if (a.whole && b.whole && !overflows) return {static_cast<double>(whole), true, whole};
    return {kernel::compute(op, a.real, b.real), a.is_whole && b.is_whole};
}

}  // namespace

Array Number::as_array(Type type, const Place& place) const {
    if (type == Type::Float32) return Array::of(std::vector{static_cast<float>(real)}, {});
    if (type == Type::Float64) return Array::of(std::vector{real}, {});
    if (!whole || (type == Type::Int32 && !std::in_range<std::int32_t>(*whole))) {
        throw InputError(
            place, fmt::format("{:.0f} does not fit in {}; write it with a decimal point to compute in float64", real,
                               name_of(type)));
    }
    return type == Type::Int32 ? Array::of(std::vector{static_cast<std::int32_t>(*whole)}, {})
                               : Array::of(std::vector{*whole}, {});
}

std::optional<Op> arithmetic_of(const Expression& node) {
    const std::optional<Op> op =
        node.kind == Expression::Kind::Call ? kernel::operation_named(node.name) : std::nullopt;
    return op >= Op::Add && op <= Op::Divide ? op : std::nullopt;
}

std::optional<Number> number_of(const Expression& expression) {
    if (expression.kind == Expression::Kind::Number) return literal(expression);
    const std::optional<Op> op = arithmetic_of(expression);
    if (!op && (expression.kind != Expression::Kind::Call || expression.name != "unary -")) return std::nullopt;
    const std::optional<Number> a = number_of(expression.operands[0]);
    const std::optional<Number> b = op && a ? number_of(expression.operands[1]) : Number{-1, true, -1};
    if (!a || !b) return std::nullopt;
    return computed(op.value_or(Op::Multiply), *a, *b, expression.place);
}

Index whole_number_of(const Expression& expression, std::string_view role) {
    const std::optional<Number> number = number_of(expression);
    if (!number || !number->is_whole)
        throw InputError(expression.place, fmt::format("{} must be a whole number", role));
    constexpr Index far = Index{1} << 62;
    return std::clamp(number->whole.value_or(number->real < 0 ? -far : far), -far, far);
}

bool is_list(const Expression& expression) {
    return expression.kind == Expression::Kind::List || expression.kind == Expression::Kind::Tuple;
}

bool is_none(const Expression& expression) {
    return expression.kind == Expression::Kind::Name && expression.name == "None";
}

}  // namespace concord::arrays
