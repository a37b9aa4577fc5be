#include "core/arrays/expression/expression.hpp"

#include <fmt/core.h>

#include "core/arrays/expression/functions.hpp"
#include "core/arrays/expression/number.hpp"
#include "core/arrays/expression/subscript.hpp"
#include "core/base/text.hpp"
#include "core/language/parser.hpp"

namespace concord::arrays {
namespace {

using kernel::Op;
using language::Expression;
using Kind = Expression::Kind;

constexpr std::size_t length_limit = 1 << 20;

void check_size(const Shape& shape, const Place& place) {
    if (!is_within_size_limit(shape))
        throw InputError(place, fmt::format("shape {} is over the limit of 2^40 elements", describe(shape)));
}

Shape broadcast_shape(const Shape& a, const Shape& b, const Place& place) {
    Shape shape = a.size() >= b.size() ? a : b;
    const Shape& other = a.size() >= b.size() ? b : a;
    for (std::size_t i = 0; i < other.size(); ++i) {
        Index& length = shape[shape.size() - other.size() + i];
        if (length == 1) length = other[i];
        if (other[i] == length || other[i] == 1) continue;
        throw InputError(
            place,
            fmt::format(
                "shapes {} and {} do not broadcast; counted from the last axis, their lengths must be equal, or 1",
                describe(a), describe(b)));
    }
    check_size(shape, place);
    return shape;
}

class Reader {
public:
    explicit Reader(const NamedArrays& arrays) : arrays_(arrays) {}

    Formula read(const Expression& node) const {
        Formula formula = read_unchecked(node);
        check_size(formula.shape(), node.place);
        return formula;
    }

private:
    Formula read_unchecked(const Expression& node) const {
        if (const std::optional<Number> number = number_of(node))
            return Formula::of(number->as_array(number->is_whole ? Type::Int64 : Type::Float64, node.place));
        if (const std::optional<Op> op = arithmetic_of(node)) return arithmetic(*op, node);
        switch (node.kind) {
            case Kind::Name: return named(node);
            case Kind::Subscript: return subscripted(read(node.operands[0]), node.operands[1]);
            case Kind::Call:
                if (node.name == "unary -") return read(node.operands[0]).negated();
                return called(node, [&](const Expression& argument) { return read(argument); });
            default: throw InputError(node.place, "expected an array or a number");
        }
    }

    Formula named(const Expression& node) const {
        std::vector<std::string> known;
        for (const auto& [name, array] : arrays_) {
            if (name == node.name) return Formula::of(array);
            known.push_back(name);
        }
        if (known.empty())
            throw InputError(node.place,
                             fmt::format("unknown array '{0}'; name its file, as in {0}=FILE", excerpt(node.name)));
        throw InputError(node.place, unknown_name("array", node.name, known));
    }

    /// The types are those of NumPy 2.
    Formula arithmetic(Op op, const Expression& node) const {
        std::array<std::optional<Number>, 2> numbers;
        std::array<Formula, 2> sides;
        std::optional<Type> common;
        bool needs_real = op == Op::Divide;
        for (std::size_t i = 0; i < sides.size(); ++i) {
            numbers[i] = number_of(node.operands[i]);
            if (numbers[i]) {
                needs_real = needs_real || !numbers[i]->is_whole;
                continue;
            }
            sides[i] = read(node.operands[i]);
            const Type own = sides[i].type();
            common =
                common.value_or(own) == own ? own : (is_real(*common) || is_real(own) ? Type::Float64 : Type::Int64);
        }
        const Type type = needs_real && !is_real(*common) ? Type::Float64 : *common;
        for (std::size_t i = 0; i < sides.size(); ++i)
            sides[i] =
                numbers[i] ? Formula::of(numbers[i]->as_array(type, node.operands[i].place)) : sides[i].converted(type);
        const Shape shape = broadcast_shape(sides[0].shape(), sides[1].shape(), node.place);
        return combined(op, sides[0].broadcast(shape), sides[1].broadcast(shape));
    }

    const NamedArrays& arrays_;
};

}  // namespace

Formula read_expression(std::string_view text, const NamedArrays& arrays) {
    if (text.size() > length_limit) throw InputError("the expression is over the limit of 1 MB");
    return Reader(arrays).read(language::parse_array_expression(text, "expression"));
}

bool is_array_name(std::string_view name) {
    try {
        const Expression node = language::parse_array_expression(name, "");
        return node.kind == Kind::Name && node.name == name && !is_none(node);
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace concord::arrays
