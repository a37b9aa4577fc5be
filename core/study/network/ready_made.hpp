// Parts that can be added to a network as they are, and then edited.
#pragma once

#include "core/study/network/network_parts.hpp"

namespace concord::study {

struct ReadyMade {
    std::string title;
    /// The section, and the name that it would like.
    FieldPath path;
    /// Keys, and their values in TOML.
    std::vector<std::pair<std::string, std::string>> fields;
};

std::string empty_network_text();

std::vector<ReadyMade> ready_made_groups();
/// These three offer only what suits the parts.
std::vector<ReadyMade> ready_made_synapses(const NetworkStudy& study, const NetworkPart& source,
                                           const NetworkPart& target);
std::vector<ReadyMade> ready_made_monitors(const NetworkStudy& study, const NetworkPart& source);
std::vector<ReadyMade> ready_made_inputs(const NetworkStudy& study, const std::optional<NetworkPart>& target);

std::string with_part(std::string text, const ReadyMade& part, const std::string& name);

}  // namespace concord::study
