#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "core/base/errors.hpp"
#include "core/fit/posterior.hpp"
#include "core/fit/random_generator.hpp"

namespace concord::test {
namespace {

using fit::Point;

fit::PopulationProblem problem_of(Point start, Point min, Point max, const std::function<double(const Point&)>& cost) {
    return {std::move(start), std::move(min), std::move(max), [cost](const fit::Points& points) {
                Point costs;
                for (const Point& point : points) costs.push_back(cost(point));
                return costs;
            }};
}

/// Its least value is 1, at the origin, among about 10,000 other minima.
double rastrigin(const Point& point) {
    double sum = 1;
    for (const double x : point) sum += x * x + 10 - 10 * std::cos(2 * std::numbers::pi * x);
    return sum;
}

TEST(Evolution, FindsTheLeastOfManyMinima) {
    fit::PopulationProblem problem = problem_of(Point(4, 4), Point(4, -5), Point(4, 5.5), rastrigin);
    int found = 0;
    for (problem.seed = 1; problem.seed <= 20; ++problem.seed)
        found += fit::differential_evolution(problem).cost < 1.02 ? 1 : 0;
    EXPECT_GE(found, 18);
}

TEST(Evolution, GoesOnWhereMostOfTheRangeIsUndefined) {
    const auto cost = [](const Point& p) {
        return p[0] < 9 ? NAN : 1 + std::pow(p[0] - 9.5, 2) + std::pow(p[1] - 2, 2);
    };
    const fit::Optimum best = fit::differential_evolution(problem_of({1, 1}, {0, 0}, {10, 10}, cost));
    EXPECT_EQ(best.outcome, fit::Outcome::Converged);
    EXPECT_THAT(best.values, testing::Pointwise(testing::DoubleNear(0.05), Point{9.5, 2}));
}

TEST(Evolution, KeepsTheBestSoFarWhenStopped) {
    Point seen;
    const fit::Optimum best = fit::differential_evolution(problem_of({4, 4}, {-5, -5}, {5, 5}, [&](const Point& p) {
        if (seen.size() == 3 * fit::population_size(2)) throw Stopped();
        return seen.emplace_back(rastrigin(p));
    }));
    EXPECT_EQ(best.outcome, fit::Outcome::Stopped);
    EXPECT_EQ(best.cost, std::ranges::min(seen));
}

TEST(Sampler, MatchesACorrelatedGaussianOfUnlikeScales) {
    constexpr double rho = 0.95;
    const auto chi2 = [](const Point& p) {
        const double x = (p[0] - 3) / 1e-3;
        const double y = (p[1] + 200) / 50;
        return (x * x - 2 * rho * x * y + y * y) / (1 - rho * rho);
    };
    // The curvature that it is given is wrong, and only a hint.
    const fit::Posterior found = fit::sample_posterior(
        problem_of({3, -200}, Point(2, -HUGE_VAL), Point(2, HUGE_VAL), chi2), {{{1e7, 0}, {0, 1e-2}}, 20'000});
    ASSERT_EQ(found.outcome, fit::Outcome::Converged);
    EXPECT_NEAR(found.marginals[0].mean, 3, 3e-5);
    EXPECT_NEAR(found.marginals[0].deviation, 1e-3, 2e-5);
    EXPECT_NEAR(found.marginals[1].quantiles.back(), -200 + 1.96 * 50, 3.5);
    EXPECT_NEAR(found.correlations[0][1], rho, 0.004);
    EXPECT_GE(found.marginals[1].effective_size, 20'000);
}

TEST(Sampler, MatchesAnExponentialAgainstALimitAndAFlatDirection) {
    const fit::Posterior found = fit::sample_posterior(
        problem_of({0, 1}, {0, 0}, {HUGE_VAL, 4}, [](const Point& p) { return 2 * p[0]; }), {{{1, 0}, {0, 0}}, 20'000});
    ASSERT_EQ(found.outcome, fit::Outcome::Converged);
    for (std::size_t k = 0; k < fit::quantile_levels.size(); ++k) {
        const double level = fit::quantile_levels.at(k);
        EXPECT_NEAR(1 - std::exp(-found.marginals[0].quantiles.at(k)), level, 0.012);
        EXPECT_NEAR(found.marginals[1].quantiles.at(k) / 4, level, 0.012);
    }
}

TEST(Sampler, FollowsABend) {
    // x is normal, and y is normal about x²: its mean is 1, and its variance 2.25.
    const auto chi2 = [](const Point& p) { return p[0] * p[0] + std::pow((p[1] - p[0] * p[0]) / 0.5, 2); };
    const fit::Posterior found =
        fit::sample_posterior(problem_of({0, 0}, {-50, -50}, {50, 50}, chi2), {{{1, 0}, {0, 4}}, 8000});
    EXPECT_NEAR(found.marginals[1].mean, 1, 0.08);
    EXPECT_NEAR(found.marginals[1].deviation, 1.5, 0.15);
}

TEST(Sampler, SaysWhenItRanOutOfEvaluations) {
    fit::PopulationProblem problem = problem_of({0}, {-9}, {9}, [](const Point& p) { return p[0] * p[0]; });
    problem.evaluation_limit = 3000;
    EXPECT_EQ(fit::sample_posterior(problem, {{{1}}, 1e5}).outcome, fit::Outcome::OutOfEvaluations);
}

TEST(ChainStatistics, KnowTheWorthOfAnAutoregressionAndSeeAChainApart) {
    constexpr std::size_t chains = 8;
    constexpr double memory = 0.8;
    fit::RandomGenerator random(5);
    Point samples(chains);
    while (samples.size() < 160'000) samples.push_back(memory * samples[samples.size() - chains] + random.normal());
    const fit::Marginal mixed = fit::marginal_of(samples, chains);
    EXPECT_NEAR(mixed.effective_size / 160'000, (1 - memory) / (1 + memory), 0.01);
    EXPECT_LT(mixed.r_hat, 1.003);
    for (std::size_t k = 0; k < samples.size(); k += chains) samples[k] += 1.5;
    EXPECT_GT(fit::marginal_of(samples, chains).r_hat, 1.03);
}

}  // namespace
}  // namespace concord::test
