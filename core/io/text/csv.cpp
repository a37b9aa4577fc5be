#include "core/io/text/csv.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.hpp"

namespace concord::io {

namespace {

template <typename... Number>
void append_number(std::string& text, Number... number) {
    std::array<char, 32> digits;
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number...).ptr);
}

}  // namespace

void append_cell(std::string& text, double number, char end) {
    if (!std::isnan(number)) append_number(text, number, std::chars_format::general);
    text += end;
}

std::string to_csv(const std::vector<CsvColumn>& columns) {
    std::string text;
    for (const CsvColumn& column : columns) text += column.heading + (&column == &columns.back() ? '\n' : ',');
    for (std::size_t row = 0; row < columns[0].values.size(); ++row) {
        for (const CsvColumn& column : columns)
            append_cell(text, column.values[row], &column == &columns.back() ? '\n' : ',');
    }
    return text;
}

void write_csv(const arrays::Array& array, const Sink& sink) {
    constexpr std::size_t part_size = 1 << 16;
    const bool is_table = array.layout.rank() == 2;
    const arrays::Index columns = is_table ? array.shape()[1] : 1;
    std::string text = columns == 0 ? "\n" : "";
    arrays::Index cells = 0;
    const auto end_cell = [&] {
        text += ++cells % columns == 0 ? '\n' : ',';
        if (text.size() < part_size) return;
        sink(text);
        text.clear();
    };
    for (arrays::Index column = 0; column < columns; ++column) {
        text += is_table ? "column_" + std::to_string(column) : "value";
        end_cell();
    }
    array.for_each_position([&](arrays::Index position) {
        if (!is_real(array.type)) {
            append_number(text, array.at<std::int64_t>(position));
        } else if (const auto value = array.at<double>(position); std::isnan(value)) {
            text += "nan";
        } else {
            append_number(text, value, std::chars_format::general);
        }
        end_cell();
    });
    sink(text);
}

std::string text_cell(const std::string& text) {
    const std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace concord::io
