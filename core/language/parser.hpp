// Text to syntax tree. Mistakes are InputErrors with a line and a column.
#pragma once

#include <string_view>

#include "core/language/syntax.hpp"

namespace concord::language {

Script parse_script(std::string_view source, const std::string& file);
Expression parse_expression(std::string_view source, const std::string& file);
/// With subscripts and named arguments. A Number's `name` has its sign and digits, so that integers stay exact.
Expression parse_array_expression(std::string_view source, const std::string& file);

}  // namespace concord::language
