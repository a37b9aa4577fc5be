// A file that is a table of numbers and nothing else, but for comments and one row of headings.
#pragma once

#include <filesystem>

#include "core/arrays/array.hpp"

namespace concord::io {

/// Of shape (rows,) for one column, else (rows, columns). Throws InputError with the line.
/// `headings` gets one for each column, or none.
arrays::Array read_number_table(const std::filesystem::path& path, std::vector<std::string>& warnings,
                                std::vector<std::string>* headings = nullptr);

}  // namespace concord::io
