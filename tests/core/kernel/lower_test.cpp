#include <cmath>
#include <random>

#include "formulas.hpp"

namespace concord::test {
namespace {

class Scripts : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, Scripts, all_targets(), target_name);

TEST_P(Scripts, GiveTheirClosedFormsAndDerivatives) {
    struct Case {
        std::string script;
        double (*value)(double);
        double (*slope)(double);
    };
    const std::vector<Case> cases = {
        {"y = -x^2 + 2^-1 - 2^3**2/x/4", [](double x) { return -x * x + 0.5 - 128 / x; },
         [](double x) { return -2 * x + 128 / (x * x); }},
        {"y = if x > 3 and not x >= 9 or x != x then x else 1 - x", [](double x) { return x > 3 && x < 9 ? x : 1 - x; },
         [](double x) { return x > 3 && x < 9 ? 1.0 : -1.0; }},
        // Each lane turns its own number of times, the first not at all.
        {"y = sum(k = 1 to x, k*x)", [](double x) { return x * std::floor(x) * (std::floor(x) + 1) / 2; },
         [](double x) { return std::floor(x) * (std::floor(x) + 1) / 2; }},
        {"function swapped(a, b) {\n for i = 1 to 3 {\n t = a\n a = b\n b = t\n }\n return a - 2*b\n}\ny = swapped(1, "
         "x)",
         [](double x) { return x - 2; }, [](double) { return 1.0; }},
        {"y = 1\nfor i = 1 to 2 {\n for j = 1 to i {\n y = y*x\n }\n}", [](double x) { return x * x * x; },
         [](double x) { return 3 * x * x; }},
        {"y = integral(t = 0 to x, t*cos(7*t) + 1, 7*x)",
         [](double x) { return x * std::sin(7 * x) / 7 + (std::cos(7 * x) - 1) / 49 + x; },
         [](double x) { return x * std::cos(7 * x) + 1; }},
    };
    std::vector<std::string> scripts;
    scripts.reserve(cases.size());
    for (const Case& one : cases) scripts.push_back(one.script);
    const std::vector<double> xs = {0.5, 1.25, 11.5, 2.75, 3.5, 8.25, 20.5, 4.5, 9.25};
    const auto samples = run_scripts(device(), precision(), scripts, std::vector(cases.size(), xs));
    for (std::size_t c = 0; c < cases.size(); ++c) {
        for (const auto [x, value, slope] : samples[c]) {
            EXPECT_NEAR(value, cases[c].value(x), by_precision(1e-4, 1e-12) * (x + std::abs(value)))
                << scripts[c] << " at " << x;
            EXPECT_NEAR(slope, cases[c].slope(x), by_precision(1e-3, 1e-11) * (x + std::abs(slope)))
                << scripts[c] << " at " << x;
        }
    }
}

TEST_P(Scripts, ASumPastTheLimitIsNotANumberRatherThanAPartialSum) {
    const auto samples = run_scripts(device(), precision(), {"y = sum(k = 1 to x, 1)"}, {{1000, 1e9, std::nan("")}})[0];
    EXPECT_EQ(samples[0].value, 1000);
    EXPECT_TRUE(std::isnan(samples[1].value));
    EXPECT_TRUE(std::isnan(samples[2].value));
}

/// A formula as text and as plain C++, over x and the counters of the sums around it.
struct Formula {
    std::string text;
    std::function<double(std::vector<double>)> value;
};

Formula random_formula(std::mt19937& random, int depth, std::size_t variables) {
    const auto name = [](std::size_t i) { return i == 0 ? std::string("x") : "k" + std::to_string(i); };
    const auto kind = depth == 0 ? 0 : 1 + random() % 6;
    if (kind == 0) {
        const std::size_t i = random() % (variables + 1);
        if (i == variables) return {"1", [](const auto&) { return 1.0; }};
        return {name(i), [i](const auto& v) { return v[i]; }};
    }
    const Formula a = random_formula(random, depth - 1, variables + (kind == 6 ? 1 : 0));
    const Formula b = random_formula(random, static_cast<int>(random() % depth), variables);
    switch (kind) {
        case 1: return {"(" + a.text + " - " + b.text + ")", [=](const auto& v) { return a.value(v) - b.value(v); }};
        case 2:
            return {"(" + a.text + ")*cos(" + b.text + ")",
                    [=](const auto& v) { return a.value(v) * std::cos(b.value(v)); }};
        case 3:
            return {"(" + a.text + ")/(2 + sinc(" + b.text + "))", [=](const auto& v) {
                        const double t = b.value(v);
                        return a.value(v) / (2 + (t == 0 ? 1 : std::sin(t) / t));
                    }};
        case 4: return {"bessel_j0(9*(" + a.text + "))", [=](const auto& v) { return j0(9 * a.value(v)); }};
        case 5:
            return {"(if x < 1.6 then " + a.text + " else " + b.text + ")",
                    [=](const auto& v) { return (v[0] < 1.6 ? a : b).value(v); }};
        default: {
            const std::size_t bound = random() % variables;
            return {"sum(" + name(variables) + " = 1 to " + name(bound) + ", " + a.text + ")",
                    [=](std::vector<double> v) {
                        double total = 0;
                        for (v.push_back(1); v.back() <= v[bound]; ++v.back()) total += a.value(v);
                        return total;
                    }};
        }
    }
}

TEST(RandomFormulas, SurviveThePassesOnEveryDevice) {
    std::mt19937 random(7);
    std::vector<Formula> formulas;
    std::vector<std::string> scripts;
    for (int i = 0; i < 60; ++i) {
        formulas.push_back(random_formula(random, 5, 1));
        scripts.push_back("y = " + formulas.back().text);
    }
    const std::vector xs(formulas.size(), std::vector{0.3, 3.7, 1.2, 2.4, 4.1, 1.9, 0.8, 2.9, 3.3});
    for (const std::string& id : test_devices()) {
        if (!shared_device(id).info().has_double) continue;
        const auto samples = run_scripts(shared_device(id), device::Precision::Double, scripts, xs);
        for (std::size_t f = 0; f < formulas.size(); ++f) {
            for (const auto [x, value, slope] : samples[f]) {
                ASSERT_NEAR(value, formulas[f].value({x}), 1e-11) << id << ": " << scripts[f];
                const double difference = (formulas[f].value({x + 1e-7}) - formulas[f].value({x - 1e-7})) / 2e-7;
                ASSERT_NEAR(slope, difference, 1e-5 * (1 + std::abs(slope))) << id << ": " << scripts[f];
            }
        }
    }
}

}  // namespace
}  // namespace concord::test
