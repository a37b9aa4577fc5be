// From a network study's TOML to its description.
#pragma once

#include "core/study/field.hpp"

namespace concord::study {

/// Compiles it too, and so throws for any mistake that can be found without making the synapses.
NetworkStudy read_network(const Field& root, const std::filesystem::path& folder, std::vector<std::string>& warnings);

}  // namespace concord::study
