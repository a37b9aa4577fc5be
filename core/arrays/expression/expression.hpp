// From the text of an array expression to its formula.
#pragma once

#include <map>

#include "core/arrays/formula.hpp"

namespace concord::arrays {

using NamedArrays = std::map<std::string, Array>;

/// Finds every mistake, as an InputError with its column, and computes nothing.
Formula read_expression(std::string_view text, const NamedArrays& arrays);

/// Whether an expression could refer to an array by this name.
bool is_array_name(std::string_view name);

}  // namespace concord::arrays
