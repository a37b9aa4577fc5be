// Every function and its derivative against long double arithmetic.
#include <boost/math/special_functions/bessel.hpp>
#include <cmath>
#include <random>

#include "formulas.hpp"

namespace concord::test {
namespace {

using Exact = long double;

struct FunctionCase {
    std::string call;
    Exact (*exact)(Exact);
    double low;
    double high;
    /// The size that an error is measured against, where the function's own may be 0.
    Exact (*envelope)(Exact) = [](Exact) { return 0.0L; };
};

Exact bessel(int order, Exact x) {
    return boost::math::cyl_bessel_j(order, x);
}
Exact one(Exact /*x*/) {
    return 1;
}
/// Rounding x moves an oscillation's phase by x times the precision.
template <int HalfPowers>
Exact decay(Exact x) {
    return std::pow(1 + std::abs(x), 1 - HalfPowers / 2.0L);
}

// clang-format off
std::vector<FunctionCase> function_cases() {
    return {
        {"abs(x)", [](Exact x) { return std::abs(x); }, -9, 9},
        {"floor(x)", [](Exact x) { return std::floor(x); }, -9, 9},
        {"min(x, 1 - x)", [](Exact x) { return std::min(x, 1 - x); }, -9, 9},
        {"max(x, 1 - x)", [](Exact x) { return std::max(x, 1 - x); }, -9, 9},
        {"sqrt(x)", [](Exact x) { return std::sqrt(x); }, 1e-20, 1e20},
        {"cbrt(x)", [](Exact x) { return std::cbrt(x); }, 1e-20, 1e20},
        {"pow(x, -1.75)", [](Exact x) { return std::pow(x, -1.75L); }, 1e-3, 1e3},
        {"pow(2.5, x)", [](Exact x) { return std::pow(2.5L, x); }, -9, 9},
        {"exp(x)", [](Exact x) { return std::exp(x); }, -80, 80},
        {"expm1(x)", [](Exact x) { return std::expm1(x); }, -3, 3},
        {"log(x)", [](Exact x) { return std::log(x); }, 1e-30, 1e30},
        {"log1p(x)", [](Exact x) { return std::log1p(x); }, 1e-9, 9},
        {"log10(x)", [](Exact x) { return std::log10(x); }, 0.5, 2},
        {"sin(x)", [](Exact x) { return std::sin(x); }, -1e5, 1e5, one},
        {"cos(x)", [](Exact x) { return std::cos(x); }, -1e5, 1e5, one},
        {"tan(x)", [](Exact x) { return std::tan(x); }, -1.4, 1.4},
        {"asin(x)", [](Exact x) { return std::asin(x); }, -0.9, 0.9},
        {"acos(x)", [](Exact x) { return std::acos(x); }, -0.9, 0.9},
        {"atan(x)", [](Exact x) { return std::atan(x); }, -9, 9},
        {"atan2(x, 2 - x)", [](Exact x) { return std::atan2(x, 2 - x); }, -9, 9},
        {"sinh(x)", [](Exact x) { return std::sinh(x); }, -9, 9},
        {"cosh(x)", [](Exact x) { return std::cosh(x); }, -9, 9},
        {"tanh(x)", [](Exact x) { return std::tanh(x); }, -3, 3},
        {"erf(x)", [](Exact x) { return std::erf(x); }, -3, 3},
        {"erfc(x)", [](Exact x) { return std::erfc(x); }, -3, 3},
        {"gamma(x)", [](Exact x) { return std::tgamma(x); }, 0.05, 12},
        {"lgamma(x)", [](Exact x) { return std::lgamma(x); }, -0.9, -0.1, one},
        {"bessel_j0(x)", [](Exact x) { return bessel(0, x); }, -30, 30, decay<1>},
        {"bessel_j1(x)", [](Exact x) { return bessel(1, x); }, -30, 30, decay<1>},
        {"sinc(x)", [](Exact x) { return std::sin(x) / x; }, 1e-4, 1e4, decay<4>},
        {"disc_form(x)", [](Exact x) { return 2 * bessel(1, x) / x; }, 1e-4, 1e4, decay<3>},
        {"sphere_form(x)", [](Exact x) { return 3 * boost::math::sph_bessel(1, x) / x; }, 1e-4, 1e4, decay<6>},
    };
}
// clang-format on

class Functions : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, Functions, all_targets(), target_name);

TEST(FunctionCases, CoverEveryBuiltin) {
    const std::vector<FunctionCase> cases = function_cases();
    for (const std::string& name : language::function_names(language::InModels)) {
        EXPECT_TRUE(std::any_of(cases.begin(), cases.end(), [&](const auto& c) {
            return c.call.starts_with(name + "(");
        })) << name;
    }
}

TEST_P(Functions, MatchHighPrecisionValuesAndSlopes) {
    const std::vector<FunctionCase> cases = function_cases();
    std::mt19937 random(1);
    std::vector<std::string> scripts;
    std::vector<std::vector<double>> xs;
    for (const FunctionCase& function : cases) {
        scripts.push_back("y = " + function.call);
        const bool is_log = function.low > 0;
        std::uniform_real_distribution<> draw(is_log ? std::log(function.low) : function.low,
                                              is_log ? std::log(function.high) : function.high);
        std::generate_n(std::back_inserter(xs.emplace_back()), 501,
                        [&] { return is_log ? std::exp(draw(random)) : draw(random); });
    }
    const auto samples = run_scripts(device(), precision(), scripts, xs);
    for (std::size_t f = 0; f < cases.size(); ++f) {
        const FunctionCase& function = cases[f];
        double worst_value = 0;
        double worst_slope = 0;
        for (const auto [x, value, slope] : samples[f]) {
            const Exact size = std::max(std::abs(function.exact(x)), function.envelope(x));
            const Exact step = 1e-6L * (function.low > 0 && function.envelope(x) == 0 ? x : 1);
            const Exact exact_slope = (function.exact(x + step) - function.exact(x - step)) / (2 * step);
            ASSERT_TRUE(std::isfinite(value) && std::isfinite(slope)) << function.call << " at " << x;
            worst_value = std::max<double>(worst_value, std::abs(value - function.exact(x)) / size);
            worst_slope = std::max<double>(worst_slope, std::abs(slope - exact_slope) /
                                                            std::max(std::abs(exact_slope), size / (1 + std::abs(x))) /
                                                            (function.envelope(x) == 0 ? 1 : 1 + std::abs(x)));
        }
        EXPECT_LT(worst_value, by_precision(2e-6, 4e-15)) << function.call;
        EXPECT_LT(worst_slope, by_precision(2e-4, 2e-7)) << function.call;
    }
}

TEST_P(Functions, GiveTheUsualAnswersAtTheEdges) {
    constexpr double inf = HUGE_VAL;
    const double nan = std::nan("");
    const std::vector<std::pair<std::string, std::vector<double>>> cases = {
        // At x = 0, -2, infinity, NaN.
        {"y = exp(x*1000)", {1, 0, inf, nan}},
        {"y = log(x)", {-inf, nan, inf, nan}},
        {"y = x^(3 + sqrt(0))", {0, -8, inf, nan}},
        {"y = x^sqrt(0)", {1, 1, 1, 1}},
        {"y = abs(x)^-1.5*2^1.5", {inf, 1, 0, nan}},
        {"y = min(x, 0) + max(0, x)", {0, -2, inf, nan}},
        {"y = if x == 0 then sinc(x) + disc_form(x) + sphere_form(x) + bessel_j0(x) else 0", {4, 0, 0, 0}},
    };
    std::vector<std::string> scripts;
    scripts.reserve(cases.size());
    for (const auto& edge : cases) scripts.push_back(edge.first);
    const auto samples =
        run_scripts(device(), precision(), scripts, std::vector(cases.size(), std::vector{0.0, -2.0, inf, nan}));
    for (std::size_t c = 0; c < cases.size(); ++c) {
        for (std::size_t i = 0; i < 4; ++i) {
            EXPECT_THAT(samples[c][i].value,
                        testing::NanSensitiveDoubleNear(cases[c].second[i], by_precision(1e-5, 1e-14)))
                << scripts[c] << " at " << samples[c][i].x;
        }
    }
    EXPECT_EQ(samples.back()[0].slope, 0);
}

}  // namespace
}  // namespace concord::test
