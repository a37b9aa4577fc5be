// Numbers and rows of numbers, as programs old and new print them. The locale changes nothing here.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace concord::io {

/// Takes exponents with E or D, and the spellings of NaN and infinity that C libraries use.
std::optional<double> parse_number(std::string_view text, bool comma_may_be_decimal);

/// The fields between separators, without their blanks and double quotes, and without empty ones at the end.
std::vector<std::string_view> split_fields(std::string_view line, std::string_view separators);

struct Row {
    std::vector<double> values;
    /// For each field, whether it is text, whose value is NaN. Empty where none is.
    std::vector<bool> is_text;
    bool has_decimal_point = false;
    /// A field such as 1,234, whose comma could be a decimal mark or could group thousands.
    std::string_view ambiguous;
};

/// Nothing unless the line is two or more numbers and nothing else.
std::optional<Row> parse_row(std::string_view line);
/// The same, but other fields may hold text, and in double quotes also the separator.
std::optional<Row> parse_row_with_text(std::string_view line);

/// As `split_fields`, but it keeps empty fields at the end, and splits nothing within double quotes or brackets.
std::vector<std::string_view> split_cells(std::string_view line, std::string_view separators);

}  // namespace concord::io
