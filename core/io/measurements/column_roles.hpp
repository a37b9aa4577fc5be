// Decides what each column of a table is: by its heading, or else by its place and its values.
#pragma once

#include "core/io/measurements/heading.hpp"
#include "core/io/text/text_table.hpp"

namespace concord::io {

/// One for each column. It has an abscissa and an intensity. Adds to the table's warnings, and throws InputError.
Heading column_roles(TextTable& table, const std::string& file);

}  // namespace concord::io
