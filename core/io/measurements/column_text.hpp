#pragma once

#include "core/io/measurements/measurement.hpp"

namespace concord::io {

/// Columns of numbers, with any header and footer. The result is not yet cleaned.
Measurement read_column_text(std::string_view text, const std::string& file, std::size_t entry);

}  // namespace concord::io
