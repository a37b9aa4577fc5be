// Reciprocal lengths in their many spellings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/errors.hpp"

namespace concord::io {

/// For a unit such as `1/nm`, `A^-1` or `cm⁻¹`, its length in Å. Divide by that to get 1/Å.
std::optional<double> reciprocal_length(std::string_view unit);

/// The same for a unit of q, where none means 1/Å. Throws InputError for one that is not understood.
double length_of_q_unit(std::string_view unit, const Place& place);

struct IntensityUnit {
    /// As Measurement has it.
    std::string name;
    /// What the file's values are multiplied by.
    double factor = 1;
};
/// A reciprocal length counts also per steradian, or in brackets after a description.
IntensityUnit intensity_unit(std::string_view unit);

/// The lengths, in Å, of the reciprocal lengths that a line of prose names, in their order.
std::vector<double> reciprocal_lengths_in(std::string_view line);

}  // namespace concord::io
