// How well two sets of spike times agree.
#pragma once

#include "core/study/network/network_study.hpp"

namespace concord::study {

struct SpikeMatch {
    /// Γ, as a mean over the neurons that spike: 1 when every spike has its partner, and 0 for chance.
    double coincidence;
    /// From 0 to 1: how far the spikes are from their nearest partners. Unlike Γ, it changes with every shift.
    double distance;
};

/// `simulated` holds a time and an index for each spike, in the order of time.
SpikeMatch match_spikes(const NetworkFit& recorded, std::span<const double> simulated);

}  // namespace concord::study
