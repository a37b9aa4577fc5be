// Forward derivatives. A value has a slope only along the directions whose seeds reach it.
#include <bit>
#include <cassert>
#include <map>
#include <numbers>

#include "core/kernel/builder.hpp"
#include "core/kernel/passes.hpp"

namespace concord::kernel {
namespace {

using Directions = std::uint64_t;

std::vector<Directions> reached_directions(const Kernel& kernel) {
    std::vector<Directions> reached(kernel.code.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (Value v = 0; v < kernel.size(); ++v) {
            const Instruction& at = kernel[v];
            const Value target = at.op == Op::Update ? at.operands[0] : v;
            if (!is_real(kernel[target].type) || at.op == Op::Floor || at.op == Op::Derivative) continue;
            Directions found = reached[target];
            for (const Value operand : at.operands) found |= operand == none ? 0 : reached[operand];
            if (at.op == Op::Seed) {
                assert(at.index < direction_limit);
                found |= Directions{1} << at.index;
            }
            changed = changed || found != reached[target];
            reached[target] = found;
        }
    }
    return reached;
}

/// numerator / x, and 0 at x = 0. That is the limit for the even functions, and keeps a root or a power of an exact
/// zero, such as q along an axis, from turning a whole Jacobian into NaN.
Term over(Operand numerator, Term x) {
    return select(equal(x, 0), 0, numerator / x);
}

/// The partial derivative of y = op(x, z) by its first operand.
Term by_first(Op op, Term y, Term x, Term z) {
    const auto of_x = [&](Op function) { return apply(function, {x}); };
    const auto root = [](Term a) { return apply(Op::Sqrt, {a}); };
    const auto one = [&] { return x.builder->constant(x.type(), 1); };
    switch (op) {
        case Op::Add:
        case Op::Subtract: return one();
        case Op::Negate: return -one();
        case Op::Multiply:
        case Op::Fma: return z;
        case Op::Divide: return 1 / z;
        case Op::Abs: return select(x < 0, -1, one());
        case Op::Sqrt: return over(0.5, y);
        case Op::Cbrt: return over(y / 3, x);
        case Op::Pow: return select(equal(z, 1), 1, over(z * y, x));
        case Op::Exp: return y;
        case Op::Expm1: return of_x(Op::Exp);
        case Op::Log: return 1 / x;
        case Op::Log1p: return 1 / (1 + x);
        case Op::Sin: return of_x(Op::Cos);
        case Op::Cos: return -of_x(Op::Sin);
        case Op::Tan: return 1 + y * y;
        case Op::Asin: return 1 / root(1 - x * x);
        case Op::Acos: return -1 / root(1 - x * x);
        case Op::Atan: return 1 / (1 + x * x);
        case Op::Atan2: return over(z, x * x + z * z);
        case Op::Sinh: return of_x(Op::Cosh);
        case Op::Cosh: return of_x(Op::Sinh);
        case Op::Tanh: return 1 - y * y;
        case Op::Erf: return 2 * std::numbers::inv_sqrtpi * apply(Op::Exp, {-x * x});
        case Op::Erfc: return -2 * std::numbers::inv_sqrtpi * apply(Op::Exp, {-x * x});
        case Op::Gamma: return y * of_x(Op::Digamma);
        case Op::LogGamma: return of_x(Op::Digamma);
        case Op::BesselJ0: return -0.5 * x * of_x(Op::DiscForm);
        case Op::Sinc: return -1.0 / 3 * x * of_x(Op::SphereForm);
        // Near 0 the differences below cancel, and the series take over.
        case Op::DiscForm: return select(x * x < 1e-4, x * (x * x / 48 - 0.25), 2 * (of_x(Op::BesselJ0) - y) / x);
        case Op::SphereForm: return select(x * x < 1e-4, x * (x * x / 70 - 0.2), 3 * (of_x(Op::Sinc) - y) * (1 / x));
        default: assert(false && "no derivative for this operation"); return {};
    }
}

/// The same by its second operand.
Term by_second(Op op, Term y, Term x, Term z) {
    switch (op) {
        case Op::Add: return x.builder->constant(x.type(), 1);
        case Op::Subtract: return x.builder->constant(x.type(), -1);
        case Op::Multiply:
        case Op::Fma: return x;
        case Op::Divide: return -y * (1 / z);
        case Op::Pow: return select(equal(x, 0), 0, y * apply(Op::Log, {apply(Op::Abs, {x})}));
        case Op::Atan2: return over(-x, x * x + z * z);
        default: assert(false && "no derivative for this operation"); return {};
    }
}

class Differentiator {
public:
    explicit Differentiator(const Kernel& kernel)
        : kernel_(kernel), builder_(kernel), reached_(reached_directions(kernel)), slopes_(kernel.code.size()) {
        // Made first, because nothing may stand between a region's opening and its Carried values.
        zero_single_ = builder_.constant(Type::Float32, 0);
        zero_double_ = builder_.constant(Type::Float64, 0);
        for (Value v = 0; v < kernel.size(); ++v) {
            const Instruction& at = kernel[v];
            if (at.op == Op::Seed) {
                terms_.push_back(terms_[at.operands[0]]);
            } else if (at.op == Op::Derivative) {
                terms_.push_back(slope(at.operands[0], static_cast<int>(at.index)));
            } else {
                terms_.push_back(builder_.copy(at, terms_));
            }
            add_slopes(v);
        }
    }

    const Kernel& result() const { return builder_.kernel(); }

private:
    Term slope(Value v, int direction) const {
        const auto found = slopes_[v].find(direction);
        if (found != slopes_[v].end()) return found->second;
        return kernel_[v].type == Type::Float32 ? zero_single_ : zero_double_;
    }

    void add_slopes(Value v) {
        const Instruction& at = kernel_[v];
        const auto [a, b, c] = at.operands;
        std::array<Term, 3> partials;
        for (Directions rest = reached_[at.op == Op::Update ? a : v]; rest != 0; rest &= rest - 1) {
            const int d = std::countr_zero(rest);
            Term& found = slopes_[v][d];
            switch (at.op) {
                case Op::Seed: found = at.index == d ? terms_[b] : slope(a, d); break;
                case Op::Select: found = select(terms_[a], slope(b, d), slope(c, d)); break;
                case Op::Update: builder_.add(at.op, at.type, {slope(a, d), slope(b, d)}); break;
                case Op::Carried:
                case Op::Result:
                case Op::Convert: found = builder_.add(at.op, at.type, {slope(a, d)}); break;
                default: found = chain_rule(v, d, partials);
            }
        }
    }

    Term chain_rule(Value v, int direction, std::array<Term, 3>& partials) {
        const Instruction& at = kernel_[v];
        const Term x = terms_[at.operands[0]];
        const Term z = at.operands[1] == none ? Term{} : terms_[at.operands[1]];
        Term total;
        for (std::size_t i = 0; i < partials.size(); ++i) {
            const Value operand = at.operands[i];
            if (operand == none || !slopes_[operand].contains(direction)) continue;
            if (!partials[i]) {
                partials[i] =
                    i == 2 ? builder_.constant(at.type, 1) : (i == 0 ? by_first : by_second)(at.op, terms_[v], x, z);
            }
            const Term part = partials[i] * slope(operand, direction);
            total = total ? total + part : part;
        }
        return total;
    }

    const Kernel& kernel_;
    Builder builder_;
    std::vector<Directions> reached_;
    Terms terms_;
    std::vector<std::map<int, Term>> slopes_;
    Term zero_single_;
    Term zero_double_;
};

}  // namespace

Kernel differentiate(const Kernel& kernel) {
    return Differentiator(kernel).result();
}

}  // namespace concord::kernel
