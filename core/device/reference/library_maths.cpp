#include "core/device/reference/library_maths.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <cassert>
#include <cmath>

namespace concord::device {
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

double library_function(kernel::Op op, double x, double y) {
    using kernel::Op;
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

}  // namespace concord::device
