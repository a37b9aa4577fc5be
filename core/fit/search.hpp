// Searches that ask for many points at once, and need no derivatives.
#pragma once

#include <cstdint>

#include "core/fit/least_squares.hpp"

namespace concord::fit {

struct PopulationProblem {
    Point start;
    Point min;
    Point max;
    /// One for each point: not finite where the model is undefined. May throw Stopped.
    std::function<std::vector<double>(const Points&)> costs;
    /// Called straight after `costs`, when the least of them is the best so far.
    std::function<void(std::span<const double> values, double cost)> on_improvement;
    std::uint64_t seed = 1;
    int evaluation_limit = 1'000'000;
};

struct Optimum {
    Point values;
    /// Infinite if the model was undefined at every point.
    double cost;
    Outcome outcome;
};

/// How many points `differential_evolution` asks for at once.
std::size_t population_size(std::size_t parameters);

/// Within limits that are all finite. It ends when the costs agree to about 1%, so a polish should follow.
Optimum differential_evolution(const PopulationProblem& problem);

}  // namespace concord::fit
