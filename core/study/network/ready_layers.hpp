// Layers and connections that can be added to a network as they are, and then edited.
#pragma once

#include "core/study/network/ready_made.hpp"

namespace concord::study {

/// They take their size from the selected layer, and run after it.
std::vector<ReadyMade> ready_made_layers(const NetworkStudy& study, const std::optional<NetworkPart>& selected);
/// `file` is relative to `folder`. Throws InputError when it cannot be read.
ReadyMade ready_made_frames(const std::filesystem::path& folder, const std::filesystem::path& file);

/// These three offer only what suits the layers' sizes.
std::vector<ReadyMade> ready_made_connections(const NetworkStudy& study, const NetworkPart& source,
                                              const NetworkPart& target);
std::vector<ReadyMade> ready_made_layer_monitors(const NetworkStudy& study, const NetworkPart& source);
/// The smallest valid patches of a connection, as in "[4, 4]".
std::vector<std::string> valid_patches(const NetworkStudy& study, const NetworkPart& connection);

/// A whole study, which learns a dictionary of patches from the images in a folder.
std::string dictionary_study_text(const std::filesystem::path& images);

}  // namespace concord::study
