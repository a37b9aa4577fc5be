#pragma once

#include <span>
#include <string>
#include <vector>

namespace concord::io {

struct CsvColumn {
    /// Concord's own words, never a user's.
    std::string heading;
    std::span<const double> values;
};

/// Numbers read back exactly. NaN is an empty cell. All columns are of one length.
std::string to_csv(const std::vector<CsvColumn>& columns);

/// A user's text as a cell that stays text: quoted where need be, and never taken by a spreadsheet for a formula.
std::string text_cell(const std::string& text);

}  // namespace concord::io
