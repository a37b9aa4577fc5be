// Small, busy networks that between them use every kind of kernel.
#pragma once

#include "core/network/model/description.hpp"

namespace concord::verify {

struct TrialNetwork {
    std::string name;
    network::Description description;
    bool is_quick = false;
    /// A GPU repeats it with each size of a convolution's tile.
    bool tries_each_tile = false;
};

std::vector<TrialNetwork> trial_networks(std::uint32_t seed);

/// Those of them that have layers, as yet without a duration or a seed.
std::vector<TrialNetwork> trial_layers(std::uint32_t seed);

}  // namespace concord::verify
