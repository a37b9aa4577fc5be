// Leaves, of another program's results or a data frame, a table that holds the measured curve.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace concord::io {

/// Nothing where the text will do as it is. Every line keeps its number. Of an inversion (GNOM's .out, RAW's .ift) the
/// other tables go, and under a heading an empty cell becomes nan. Throws InputError for a P(r) with no curve.
std::optional<std::string> measured_part(std::string_view text, const std::string& file);

}  // namespace concord::io
