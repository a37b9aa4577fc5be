// Finds the table of numbers in a text file, between whatever header and footer it has.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace concord::io {

/// Lines end in LF, CR LF or CR.
std::vector<std::string_view> split_lines(std::string_view text);

struct TextTable {
    /// The lines before the table, comments too, without the blank ones.
    std::vector<std::string_view> header;
    std::vector<std::vector<double>> columns;
    /// For each column, whether it holds text throughout. Its values are then NaN.
    std::vector<bool> is_text;
    std::vector<std::string> warnings;
};

/// A table of under five rows must be the whole file, but for a line that `is_heading` accepts.
TextTable find_table(std::string_view text, const std::string& file,
                     const std::function<bool(std::string_view)>& is_heading);

}  // namespace concord::io
