#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/arrays/array.hpp"
#include "core/platform/files.hpp"

namespace concord::io {

struct CsvColumn {
    /// Concord's own words, or a `text_cell`.
    std::string heading;
    std::span<const double> values;
};

/// It reads back exactly. NaN is an empty cell.
void append_cell(std::string& text, double number, char end);

/// All columns are of one length.
std::string to_csv(const std::vector<CsvColumn>& columns);

/// An array of up to two dimensions, with a row for each index of the first. NaN is `nan`, since readers skip the blank
/// line that an empty cell would be in a single column.
void write_csv(const arrays::Array& array, const Sink& sink);

/// A user's text as a cell that stays text: quoted where need be, and never taken by a spreadsheet for a formula.
std::string text_cell(const std::string& text);

}  // namespace concord::io
