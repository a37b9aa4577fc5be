// Compares a network on a device with the same on the reference, over a few steps from one common state.
//
// Rounding can move a spike by a step, and the two then part for good. So a mismatch counts only when a single step
// shows it, and shows it again from states that have been nudged.
#pragma once

#include "core/network/run/simulation.hpp"
#include "core/verify/row.hpp"

namespace concord::verify {

struct StepComparison {
    bool holds = true;
    /// Of the value that failed, or came nearest to it.
    double error = 0;
    double tolerance = 0;
    /// What was found, unless it holds.
    std::string finding;
    std::size_t compared = 0;
    std::shared_ptr<const Curves> curves;
};

/// Both run one network in this precision, since random numbers and ties depend on it. Their states are lost.
StepComparison compare_steps(network::Simulation& tested, network::Simulation& reference, const network::State& from,
                             int steps, device::Precision precision);

}  // namespace concord::verify
