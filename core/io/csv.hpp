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

}  // namespace concord::io
