// What the checkpoints of every kind of study have in common.
#pragma once

#include <filesystem>
#include <string_view>

namespace concord::study {

constexpr std::string_view checkpoint_signature = "Concord checkpoint ";

/// Throws InputError if the file holds anything but a checkpoint.
void refuse_to_replace_with_checkpoint(const std::filesystem::path& path);

}  // namespace concord::study
