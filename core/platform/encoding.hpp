// Text as the C library decodes it and sorts it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace concord {

/// Gives UTF-8, from UTF-16 with a byte-order mark, from UTF-8, or else from Windows-1252.
std::string decode_text(std::string_view bytes);

/// Ignores case, and sorts the numbers in a name by their values.
void sort_naturally(std::vector<std::filesystem::path>& files);

}  // namespace concord
