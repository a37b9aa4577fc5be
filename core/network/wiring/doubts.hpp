// What a sample of a network's elements says against its results.
#pragma once

#include "core/network/wiring/network.hpp"

namespace concord::network {

/// A warning for each Poisson group that is asked for more than a spike a step.
std::vector<std::string> excessive_rates(const Network& network);

/// A warning for each variable that changes so slowly that single precision has lost a part of its change, in a run
/// of `steps` that has reached `values`. Those are empty where a variable never changes.
std::vector<std::string> lost_changes(const Network& network, const Values& values, int steps);

}  // namespace concord::network
