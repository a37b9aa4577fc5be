// The row of a case whose numbers must be right to the bit.
#pragma once

#include <span>

#include "core/verify/row.hpp"

namespace concord::verify {

/// Its error is the part of the numbers that is wrong. NaN equals NaN. `what` is their name, in the plural.
Row exactly(Row row, std::span<const double> found, std::span<const double> expected, std::string_view what);

}  // namespace concord::verify
