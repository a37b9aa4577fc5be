#pragma once

#include "core/io/measurements/measurement.hpp"

namespace concord::io {

/// canSAS XML 1.0 and 1.1. The result is not yet cleaned, and has no points when `entry` is past the last.
Measurement read_cansas_xml(std::string_view text, const std::string& file, std::size_t entry);

}  // namespace concord::io
