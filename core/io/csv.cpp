#include "core/io/csv.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.hpp"

namespace concord::io {

std::string to_csv(const std::vector<CsvColumn>& columns) {
    std::string text;
    for (const CsvColumn& column : columns) text += column.heading + (&column == &columns.back() ? '\n' : ',');
    std::array<char, 32> digits{};
    for (std::size_t row = 0; row < columns[0].values.size(); ++row) {
        for (const CsvColumn& column : columns) {
            const double value = column.values[row];
            if (!std::isnan(value))
                text.append(
                    digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general).ptr);
            text += &column == &columns.back() ? '\n' : ',';
        }
    }
    return text;
}

std::string text_cell(const std::string& text) {
    const std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace concord::io
