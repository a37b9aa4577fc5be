// Tells whether two studies describe one network, whatever their durations, comments and diagrams.
#pragma once

#include "core/network/model/description.hpp"

namespace concord::study {

/// A hash for each table, such as groups.P, in their order. Checkpoints store it, so how it is made must not change.
using Fingerprint = std::vector<std::pair<std::string, std::string>>;

Fingerprint fingerprint_of(const network::Description& description);

/// Such as "groups.P has changed", or empty when they are equal.
std::string describe_change(const Fingerprint& before, const Fingerprint& after);

}  // namespace concord::study
