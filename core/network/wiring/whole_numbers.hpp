// Whether single precision holds a network's integers exactly.
#pragma once

#include "core/network/wiring/network.hpp"

namespace concord::network {

/// The population in which an integer, or a step of its arithmetic, may pass 2²⁴. It errs on the side of naming one.
std::optional<std::string> with_large_integers(const Network& network);

}  // namespace concord::network
