// The functions of array expressions, and their arguments.
#pragma once

#include "core/arrays/formula.hpp"
#include "core/language/syntax.hpp"

namespace concord::arrays {

/// `read` gives the formula of the argument that is an array. Throws InputError.
Formula called(const language::Expression& call, const std::function<Formula(const language::Expression&)>& read);

}  // namespace concord::arrays
