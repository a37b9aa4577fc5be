#include "core/io/text/line_reader.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "core/io/text/numbers.hpp"
#include "core/io/text/text_table.hpp"

namespace concord::io {

LineReader::LineReader(std::string_view text, std::string file)
    : lines_(split_lines(text)), size_(text.size()), file_(std::move(file)) {}

std::string_view LineReader::take(std::string_view what) {
    if (is_done()) fail(fmt::format("the file ends before {}; it is cut short, so get a whole copy", what));
    return trim(lines_[next_++]);
}

void LineReader::skip_blank_lines() {
    while (!is_done() && (trim(lines_[next_]).empty() || trim(lines_[next_]).starts_with('#'))) ++next_;
}

std::vector<double> LineReader::take_numbers(std::string_view what) {
    skip_blank_lines();
    const std::string_view line = take(what);
    if (std::optional<Row> row = parse_row(line)) return std::move(row->values);
    if (const std::optional<double> lone = parse_number(line, true)) return {*lone};
    fail(fmt::format("expected {}, found '{}'; mend this line, or get a whole copy", what, excerpt(line)));
}

std::vector<double> LineReader::take_numbers(std::size_t count, std::string_view what) {
    std::vector<double> all;
    while (all.size() < count) {
        for (const double number : take_numbers(what)) all.push_back(number);
    }
    if (all.size() > count) fail(fmt::format("there are more of {} than the {} that the file states", what, count));
    return all;
}

std::size_t LineReader::as_count(double number, std::string_view what) const {
    if (const bool fits = number >= 0 && number <= static_cast<double>(size_); !fits || number != std::floor(number))
        fail(fmt::format("{} is {}, which this file cannot hold; it is damaged or cut short", what, number));
    return static_cast<std::size_t>(number);
}

std::vector<std::vector<double>> LineReader::take_columns(std::size_t rows) {
    const bool reads_all = rows == std::string::npos;
    const std::string what = reads_all ? "a row of numbers" : fmt::format("one of its {} rows of numbers", rows);
    std::vector<std::vector<double>> columns;
    for (std::size_t row = 0; row < rows && !(reads_all && row > 0 && is_done()); ++row, skip_blank_lines()) {
        const std::vector<double> values = take_numbers(what);
        if (row == 0) columns.resize(values.size());
        if (values.size() != columns.size()) {
            fail(fmt::format("this row has {} numbers, and those before it have {}; mend it, or get a whole copy",
                             values.size(), columns.size()));
        }
        for (std::size_t c = 0; c < values.size(); ++c) columns[c].push_back(values[c]);
    }
    return columns;
}

}  // namespace concord::io
