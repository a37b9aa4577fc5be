// The `networks` part of the suite, and the cases of a user's own network.
#pragma once

#include "core/network/model/description.hpp"
#include "core/verify/cases/case.hpp"

namespace concord::verify {

std::vector<Batch> network_cases(std::uint32_t seed);

/// The network as it is, then with each constant moved in turn.
std::vector<Batch> network_study_cases(const network::Description& description);

}  // namespace concord::verify
