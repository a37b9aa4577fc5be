// NumPy's rules for what stands between square brackets.
#pragma once

#include "core/arrays/formula.hpp"
#include "core/language/syntax.hpp"

namespace concord::arrays {

/// Throws InputError for an index that NumPy refuses, and for a second list.
Formula subscripted(Formula array, const language::Expression& index);

}  // namespace concord::arrays
