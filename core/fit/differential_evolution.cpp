// Each member is challenged by a mix of itself and a mutant: a third member plus a weighted difference of two more.
// A member keeps the weight and the crossover rate that made it, so the two adapt to the problem.
#include <algorithm>
#include <numeric>

#include "core/base/errors.hpp"
#include "core/fit/random_generator.hpp"
#include "core/fit/search.hpp"

namespace concord::fit {
namespace {

/// Limits further apart than this ratio are searched by the logarithm.
constexpr double logarithmic_ratio = 100;
constexpr double cost_spread = 1e-2;
/// Early on, the members may agree only because none has left a plateau.
constexpr int least_generations = 40;
constexpr int timeout = 150;

struct Member {
    /// From 0 to 1 between the limits.
    Point position;
    double weight = 0.6;
    double crossover = 0.9;
    double cost = HUGE_VAL;
};

class Evolution {
public:
    explicit Evolution(const PopulationProblem& problem)
        : problem_(problem), random_(problem.seed), best_{problem.start, HUGE_VAL, Outcome::Stopped} {}

    Optimum run() {
        try {
            members_ = spread_evenly();
            evaluate(members_);
            best_.outcome = evolve();
        } catch (const Stopped&) {
            // The best point so far stands.
        }
        return best_;
    }

private:
    std::size_t size() const { return problem_.start.size(); }
    bool is_logarithmic(std::size_t p) const {
        return problem_.min[p] > 0 && problem_.max[p] > logarithmic_ratio * problem_.min[p];
    }

    Point values_at(Point position) const {
        for (std::size_t p = 0; p < size(); ++p) {
            const double low = problem_.min[p];
            const double high = problem_.max[p];
            const double value =
                is_logarithmic(p) ? low * std::pow(high / low, position[p]) : std::lerp(low, high, position[p]);
            position[p] = std::clamp(value, low, high);
        }
        return position;
    }

    /// A Latin hypercube, and the start.
    std::vector<Member> spread_evenly() {
        std::vector<Member> members(population_size(size()));
        std::vector<double> strata(members.size());
        std::iota(strata.begin(), strata.end(), 0);
        for (std::size_t p = 0; p < size(); ++p) {
            for (std::size_t m = 0; m < members.size(); ++m) {
                std::swap(strata[m], strata[m + random_.below(members.size() - m)]);
                members[m].position.push_back((strata[m] + random_.uniform()) / static_cast<double>(members.size()));
            }
            const auto scaled = [&](double value) { return is_logarithmic(p) ? std::log(value) : value; };
            members[0].position[p] = (scaled(problem_.start[p]) - scaled(problem_.min[p])) /
                                     (scaled(problem_.max[p]) - scaled(problem_.min[p]));
        }
        return members;
    }

    void evaluate(std::vector<Member>& members) {
        Points points;
        for (const Member& member : members) points.push_back(values_at(member.position));
        const std::vector<double> costs = problem_.costs(points);
        evaluations_ += static_cast<int>(points.size());
        for (std::size_t m = 0; m < members.size(); ++m)
            members[m].cost = std::isfinite(costs[m]) ? costs[m] : HUGE_VAL;
        const auto least = std::ranges::min_element(members, {}, &Member::cost);
        if (least->cost >= best_.cost) return;
        best_.cost = least->cost;
        best_.values = points[least - members.begin()];
        if (problem_.on_improvement) problem_.on_improvement(best_.values, best_.cost);
    }

    Member challenger_of(std::size_t m) {
        Member child = members_[m];
        if (std::isinf(child.cost) && random_.chance(0.5)) {
            for (double& place : child.position) place = random_.uniform();
            return child;
        }
        if (random_.chance(0.2)) child.weight = 0.2 + 0.8 * random_.uniform();
        // Fitted parameters are usually correlated, and then most must change together.
        if (random_.chance(0.1)) child.crossover = std::cbrt(random_.uniform());
        std::vector<std::size_t> chosen{m};
        while (chosen.size() < 4) {
            const std::size_t other = random_.below(members_.size());
            if (std::ranges::count(chosen, other) == 0) chosen.push_back(other);
        }
        const std::size_t surely = random_.below(size());
        for (std::size_t p = 0; p < size(); ++p) {
            if (p != surely && !random_.chance(child.crossover)) continue;
            const auto of = [&](int k) { return members_[chosen[k]].position[p]; };
            const double mutant = of(1) + child.weight * (of(2) - of(3));
            const double inside = std::clamp(mutant, 0.0, 1.0);
            child.position[p] = inside == mutant ? mutant : std::lerp(inside, of(0), random_.uniform());
        }
        return child;
    }

    /// Three quarters of them: the rest may be stuck in lesser minima.
    bool do_costs_agree(double floor) const {
        std::vector<double> costs;
        costs.reserve(members_.size());
        for (const Member& member : members_) costs.push_back(member.cost);
        const auto quartile = costs.begin() + std::ssize(costs) * 3 / 4;
        std::ranges::nth_element(costs, quartile);
        return *quartile - best_.cost <= cost_spread * std::abs(best_.cost) + floor;
    }

    Outcome evolve() {
        // For data without noise, whose least cost is 0.
        const double floor = std::isfinite(best_.cost) ? 1e-10 * std::abs(best_.cost) : 0;
        double milestone = best_.cost;
        for (int generation = 1, idle = 0; evaluations_ < problem_.evaluation_limit; ++generation) {
            std::vector<Member> challengers;
            challengers.reserve(members_.size());
            for (std::size_t m = 0; m < members_.size(); ++m) challengers.push_back(challenger_of(m));
            evaluate(challengers);
            for (std::size_t m = 0; m < members_.size(); ++m) {
                if (challengers[m].cost <= members_[m].cost) members_[m] = std::move(challengers[m]);
            }
            idle = milestone - best_.cost > 0.1 * cost_spread * std::abs(best_.cost) ? 0 : idle + 1;
            if (idle == 0) milestone = best_.cost;
            if (idle >= timeout + 10 * std::ssize(problem_.start))
                return std::isfinite(best_.cost) ? Outcome::Converged : Outcome::Stalled;
            if (generation >= least_generations && do_costs_agree(floor)) return Outcome::Converged;
        }
        return Outcome::OutOfEvaluations;
    }

    const PopulationProblem& problem_;
    RandomGenerator random_;
    std::vector<Member> members_;
    Optimum best_;
    int evaluations_ = 0;
};

}  // namespace

std::size_t population_size(std::size_t parameters) {
    return std::clamp<std::size_t>((10 * parameters + 15) / 16 * 16, 32, 256);
}

Optimum differential_evolution(const PopulationProblem& problem) {
    return Evolution(problem).run();
}

}  // namespace concord::fit
