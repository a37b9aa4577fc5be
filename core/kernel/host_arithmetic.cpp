#include "core/kernel/host_arithmetic.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <cassert>
#include <cmath>

namespace concord::kernel {
namespace {

double digamma(double x) {
    using namespace boost::math::policies;
    using Quiet = policy<domain_error<ignore_error>, pole_error<ignore_error>, overflow_error<ignore_error>>;
    return std::isfinite(x) ? boost::math::digamma(x, Quiet()) : x;
}

double sphere_form(double x) {
    if (!(std::abs(x) < 1)) return 3 * (std::sin(x) / x - std::cos(x)) / (x * x);
    double term = 1;
    double total = 1;
    for (int k = 1; k < 12; ++k) {
        term *= -x * x / (2 * k * (2 * k + 3));
        total += term;
    }
    return total;
}

double log_gamma(double x) {
    int sign = 0;  // std::lgamma would write it to a global, from several threads
    return lgamma_r(x, &sign);
}

}  // namespace

double library_function(Op op, double x, double y) {
    switch (op) {
        case Op::Abs: return std::abs(x);
        case Op::Floor: return std::floor(x);
        case Op::Sqrt: return std::sqrt(x);
        case Op::Cbrt: return std::cbrt(x);
        case Op::Pow: return std::pow(x, y);
        case Op::Exp: return std::exp(x);
        case Op::Expm1: return std::expm1(x);
        case Op::Log: return std::log(x);
        case Op::Log1p: return std::log1p(x);
        case Op::Sin: return std::sin(x);
        case Op::Cos: return std::cos(x);
        case Op::Tan: return std::tan(x);
        case Op::Asin: return std::asin(x);
        case Op::Acos: return std::acos(x);
        case Op::Atan: return std::atan(x);
        case Op::Atan2: return std::atan2(x, y);
        case Op::Sinh: return std::sinh(x);
        case Op::Cosh: return std::cosh(x);
        case Op::Tanh: return std::tanh(x);
        case Op::Erf: return std::erf(x);
        case Op::Erfc: return std::erfc(x);
        case Op::Gamma: return std::tgamma(x);
        case Op::LogGamma: return log_gamma(x);
        case Op::Digamma: return digamma(x);
        case Op::BesselJ0: return j0(x);
        case Op::Sinc: return x == 0 ? 1 : std::sin(x) / x;
        case Op::DiscForm: return std::abs(x) < 1e-100 ? 1 : 2 * j1(x) / x;
        case Op::SphereForm: return sphere_form(x);
        default: assert(false && "not a function"); return 0;
    }
}

Folded fold(Op op, const std::array<FoldOperand, 3>& operands, bool is_on_integers, bool is_exact) {
    const auto& [a, b, c] = operands;
    const bool is_arithmetic = (op >= Op::Add && op <= Op::Xor) || is_function(op);
    if (!is_arithmetic) return {};
    if (op == Op::Select) return {.id = a.constant ? (*a.constant != 0 ? b.id : c.id) : (b.id == c.id ? b.id : -1)};
    const auto is_known = [](const FoldOperand& operand) { return operand.id < 0 || operand.constant; };
    if (!is_on_integers && std::ranges::all_of(operands, is_known))
        return {compute(op, a.constant.value_or(0), b.constant.value_or(0), c.constant.value_or(0))};
    if (is_exact) return {};
    // The other operand beside a neutral one, and else an absorbing one.
    const auto either_way = [](const FoldOperand& x, const FoldOperand& y, double neutral,
                               std::optional<double> absorbing) {
        if (x.constant == neutral || (absorbing && y.constant == absorbing)) return Folded{.id = y.id};
        return y.constant == neutral || (absorbing && x.constant == absorbing) ? Folded{.id = x.id} : Folded{};
    };
    switch (op) {
        case Op::Add: return either_way(a, b, 0, std::nullopt);
        case Op::Multiply: return either_way(a, b, 1, 0);
        case Op::Subtract: return {.id = b.constant == 0.0 ? a.id : -1};
        case Op::Divide: return {.id = b.constant == 1.0 ? a.id : -1};
        case Op::And: return is_on_integers ? Folded{} : either_way(a, b, 1, 0);
        case Op::Or: return is_on_integers ? Folded{} : either_way(a, b, 0, 1);
        default: return {};
    }
}

}  // namespace concord::kernel
