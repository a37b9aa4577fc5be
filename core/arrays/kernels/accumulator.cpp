#include "core/arrays/kernels/accumulator.hpp"

#include <cmath>
#include <limits>

namespace concord::arrays {
namespace {

using namespace kernel;

struct Pair {
    Term high;
    Term low;
};

Term packed(Pair pair) {
    const auto bits = [](Term half) { return convert(Type::Int64, bitcast(Type::Int32, half)); };
    return apply(Op::Or, {apply(Op::ShiftLeft, {bits(pair.low), 32}), apply(Op::And, {bits(pair.high), 0x1p32 - 1})});
}

Pair unpacked(Term total) {
    const auto half = [](Term bits) { return bitcast(Type::Float32, convert(Type::Int32, bits)); };
    return {half(total), half(apply(Op::ShiftRight, {total, 32}))};
}

/// An infinity has no error to keep, and working it out gives NaN.
Term rounded(Term value, Term error) {
    const Term is_finite = apply(Op::Abs, {value}) < static_cast<double>(INFINITY);
    const Term high = value + error;
    return packed({select(is_finite, high, value), select(is_finite, error - (high - value), 0)});
}

Term pair_sum(Pair a, Pair b) {
    const Term sum = a.high + b.high;
    const Term from_b = sum - a.high;
    const Term lost = (a.high - (sum - from_b)) + (b.high - from_b);
    return rounded(sum, lost + (a.low + b.low));
}

Term pair_product(Pair a, Pair b) {
    const Term product = a.high * b.high;
    const Term lost = apply(Op::Fma, {a.high, b.high, -product});
    return rounded(product, lost + (a.high * b.low + a.low * b.high));
}

}  // namespace

Accumulator Accumulator::of(Combine combine, Type result, bool has_double) {
    if (result != Type::Float32 || combine == Combine::Greatest || combine == Combine::Least) return {combine, result};
    return {combine, has_double ? Type::Float64 : Type::Int64, !has_double};
}

Term Accumulator::identity(Builder& builder) const {
    if (combine == Combine::Sum || combine == Combine::Product)
        return widened(builder.constant(is_pair ? Type::Float32 : type, combine == Combine::Sum ? 0 : 1));
    if (is_real(type)) return builder.constant(type, combine == Combine::Least ? INFINITY : -INFINITY);
    const std::int64_t greatest = std::numeric_limits<std::int64_t>::max() >> (64 - bits_of(type));
    return builder.integer(combine == Combine::Least ? greatest : -greatest - 1, type);
}

Term Accumulator::widened(Term element) const {
    if (!is_pair || element.type() == type) return convert(type, element);
    return packed({element, element.builder->constant(Type::Float32, 0)});
}

Term Accumulator::narrowed(Term total, Type to) const {
    return is_pair && to != type ? unpacked(total).high : convert(to, total);
}

Term Accumulator::combined(Term earlier, Term later) const {
    if (is_pair) return (combine == Combine::Sum ? pair_sum : pair_product)(unpacked(earlier), unpacked(later));
    switch (combine) {
        case Combine::Sum: return earlier + later;
        case Combine::Product: return earlier * later;
        case Combine::Greatest: return maximum(earlier, later);
        default: return minimum(earlier, later);
    }
}

}  // namespace concord::arrays
