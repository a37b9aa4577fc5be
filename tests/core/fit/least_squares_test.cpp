#include "core/fit/least_squares.hpp"

#include <cmath>

#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using fit::Linearization;
using fit::Outcome;
using testing::DoubleNear;
using testing::ElementsAre;
constexpr double inf = HUGE_VAL;

/// a + b·x through (0, 1), (1, 3), (2, 4), (3, 8), each with an error of ½.
fit::Problem straight_line() {
    return {{0, 0}, {-inf, -inf}, {inf, inf}, [](std::span<const double> p) {
                return fit::one_block(
                    {2 * (p[0] - 1), 2 * (p[0] + p[1] - 3), 2 * (p[0] + 2 * p[1] - 4), 2 * (p[0] + 3 * p[1] - 8)},
                    {2, 2, 2, 2, 0, 2, 4, 6});
            }};
}

fit::Problem rosenbrock() {
    return {{-1.2, 1}, {-inf, -inf}, {inf, inf}, [](std::span<const double> p) {
                return fit::one_block({10 * (p[1] - p[0] * p[0]), 1 - p[0]}, {-20 * p[0], -1, 10, 0});
            }};
}

TEST(LevenbergMarquardt, ALineHasTheTextbookValuesAndErrors) {
    const fit::Solution found = fit::levenberg_marquardt(straight_line());
    EXPECT_EQ(found.outcome, Outcome::Converged);
    EXPECT_THAT(found.values, ElementsAre(DoubleNear(0.7, 1e-4), DoubleNear(2.2, 1e-4)));
    EXPECT_THAT(found.uncertainty.errors,
                ElementsAre(DoubleNear(0.5 * std::sqrt(0.7), 1e-12), DoubleNear(0.5 / std::sqrt(5), 1e-12)));
    EXPECT_NEAR(found.chi2, 7.2, 1e-8);
}

TEST(LevenbergMarquardt, FollowsACurvedValleyToAnExactZero) {
    const fit::Solution found = fit::levenberg_marquardt(rosenbrock());
    EXPECT_EQ(found.outcome, Outcome::Converged);
    EXPECT_THAT(found.values, ElementsAre(DoubleNear(1, 1e-9), DoubleNear(1, 1e-9)));
}

TEST(LevenbergMarquardt, EndsOnALimitWithoutEverCrossingIt) {
    fit::Problem problem = straight_line();
    problem.max[1] = 2;
    problem.evaluate = [inner = problem.evaluate](std::span<const double> p) {
        EXPECT_LE(p[1], 2);
        return inner(p);
    };
    const fit::Solution found = fit::levenberg_marquardt(problem);
    EXPECT_EQ(found.outcome, Outcome::Converged);
    EXPECT_THAT(found.values, ElementsAre(DoubleNear(1, 1e-4), 2));
}

TEST(LevenbergMarquardt, StepsBackFromWhereTheModelIsNotANumber) {
    const fit::Problem problem{
        {100}, {-inf}, {inf}, [](std::span<const double> p) { return fit::one_block({std::log(p[0])}, {1 / p[0]}); }};
    EXPECT_NEAR(fit::levenberg_marquardt(problem).values[0], 1, 1e-9);
}

TEST(LevenbergMarquardt, KeepsTheBestSoFarWhenStoppedOrOutOfEvaluations) {
    fit::Problem problem = rosenbrock();
    problem.evaluation_limit = 8;
    EXPECT_EQ(fit::levenberg_marquardt(problem).outcome, Outcome::OutOfEvaluations);

    std::vector<double> chi2;
    problem.on_improvement = [&](std::span<const double>, double value) { chi2.push_back(value); };
    problem.evaluate = [&, inner = problem.evaluate](std::span<const double> p) {
        return chi2.size() < 3 ? inner(p) : throw Stopped();
    };
    const fit::Solution found = fit::levenberg_marquardt(problem);
    EXPECT_EQ(found.outcome, Outcome::Stopped);
    EXPECT_EQ(found.chi2, chi2.back());
    EXPECT_LT(found.chi2, chi2.front());
}

TEST(StandardErrors, AreInfiniteOnlyForWhatTheDataCannotTell) {
    // The first two have one effect, and the last has none.
    const Linearization at =
        fit::one_block({0, 0, 0, 0, 0}, {1, 1, 0, 0, 0, 3, 3, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0});
    EXPECT_THAT(fit::uncertainty_at(at, 4).errors, ElementsAre(inf, inf, DoubleNear(0.25, 1e-12), inf));
}

TEST(LeastSquares, BlocksGiveTheCovarianceOfTheWholeJacobian) {
    // JᵀJ is {{2, 1}, {1, 5}}, whose inverse is {{5, -1}, {-1, 2}}/9.
    const Linearization at{{{0}, {1, 1}, {0, 1}}, {{0, 0}, {0, 2}, {1}}, {{0}, {}, {}}, {{0}, {1}, {0}}};
    const fit::Uncertainty found = fit::uncertainty_at(at, 2);
    EXPECT_NEAR(found.errors[0], std::sqrt(5.0) / 3, 1e-14);
    EXPECT_NEAR(found.errors[1], std::sqrt(2.0) / 3, 1e-14);
    EXPECT_NEAR(found.correlations[0][1], -1 / std::sqrt(10.0), 1e-14);
}

}  // namespace
}  // namespace concord::test
