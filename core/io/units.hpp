// Reciprocal lengths in their many spellings.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace concord::io {

/// For a unit such as `1/nm`, `A^-1` or `cm⁻¹`, its length in Å. Divide by that to get 1/Å.
std::optional<double> reciprocal_length(std::string_view unit);

/// The lengths, in Å, of the reciprocal lengths that a line of prose names, in their order.
std::vector<double> reciprocal_lengths_in(std::string_view line);

}  // namespace concord::io
