// Reciprocal lengths in their many spellings.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/base/errors.hpp"

namespace concord::io {

/// For a unit such as `1/nm`, `A^-1` or `cm⁻¹`, its length in Å. Divide by that to get 1/Å.
std::optional<double> reciprocal_length(std::string_view unit);

/// The same for a unit of q, where none means 1/Å. Throws InputError for one that is not understood.
double length_of_q_unit(std::string_view unit, const Place& place);

/// What an intensity in this unit is multiplied by: to 1/cm from a reciprocal length, and else 1.
double intensity_factor(std::string_view unit);

/// The lengths, in Å, of the reciprocal lengths that a line of prose names, in their order.
std::vector<double> reciprocal_lengths_in(std::string_view line);

}  // namespace concord::io
