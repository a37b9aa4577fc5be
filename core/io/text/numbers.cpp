#include "core/io/text/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/text.hpp"

namespace concord::io {
namespace {

constexpr std::size_t number_length_limit = 400;

bool may_group_thousands(std::string_view field) {
    if (field.starts_with('-')) field.remove_prefix(1);
    const std::size_t comma = field.find(',');
    return comma >= 1 && comma <= 3 && field.size() == comma + 4 && field[0] != '0' &&
           std::all_of(field.begin() + comma + 1, field.end(), is_digit);
}

std::optional<Row> parse_fields(const std::vector<std::string_view>& fields, bool comma_may_be_decimal,
                                bool may_have_text = false) {
    if (fields.size() < 2) return std::nullopt;
    Row row;
    for (const std::string_view field : fields) {
        const std::optional<double> number = parse_number(field, comma_may_be_decimal);
        if (!number && !may_have_text) return std::nullopt;
        row.values.push_back(number.value_or(NAN));
        if (may_have_text) row.is_text.push_back(!number);
        if (!number) continue;
        row.has_decimal_point =
            row.has_decimal_point || (std::isfinite(*number) && field.find('.') != std::string_view::npos);
        if (may_group_thousands(field)) row.ambiguous = field;
    }
    return may_have_text && std::ranges::count(row.is_text, false) < 2 ? std::nullopt : std::optional(row);
}

}  // namespace

std::optional<double> parse_number(std::string_view text, bool comma_may_be_decimal) {
    if (text.empty() || text.size() > number_length_limit || text.ends_with(',')) return std::nullopt;
    std::string plain = replace_all(lower_case(text), "−", "-");
    if (plain.size() > 1 && plain[0] == '+' && plain[1] != '-') plain.erase(0, 1);
    if (comma_may_be_decimal && plain[0] != ',') std::replace(plain.begin(), plain.end(), ',', '.');
    const std::string_view magnitude = std::string_view(plain).substr(plain[0] == '-' ? 1 : 0);
    for (const std::string_view windows : {"1.#ind", "1.#qnan", "1.#snan", "1.#inf"}) {
        if (magnitude.starts_with(windows)) return NAN;
    }
    if (const auto exponent = plain.find('d'); exponent != std::string::npos && !magnitude.starts_with("nan"))
        plain[exponent] = 'e';

    double number = 0;
    const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
    if (end != plain.data() + plain.size()) return std::nullopt;
    if (error == std::errc::result_out_of_range) return plain.find("e-") == std::string::npos ? HUGE_VAL : 0;
    return number;
}

std::vector<std::string_view> split_fields(std::string_view line, std::string_view separators) {
    std::vector<std::string_view> fields = split(line, separators);
    if (separators.find(' ') != std::string_view::npos) std::erase(fields, std::string_view());
    for (std::string_view& field : fields) {
        field = trim(field);
        if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"'))
            field = trim(field.substr(1, field.size() - 2));
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

std::vector<std::string_view> split_cells(std::string_view line, std::string_view separators) {
    std::vector<std::string_view> cells;
    bool is_quoted = false;
    int depth = 0;
    for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
        const char c = end < line.size() ? line[end] : '\0';
        is_quoted = is_quoted != (c == '"');
        depth += c == '(' || c == '[' ? 1 : (depth > 0 && (c == ')' || c == ']') ? -1 : 0);
        if (end < line.size() && (is_quoted || depth > 0 || separators.find(c) == std::string_view::npos)) continue;
        std::string_view cell = trim(line.substr(start, end - start));
        start = end + 1;
        if (cell.empty() && separators.find(' ') != std::string_view::npos) continue;
        if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"'))
            cell = trim(cell.substr(1, cell.size() - 2));
        cells.push_back(cell);
    }
    return cells;
}

std::optional<Row> parse_row_with_text(std::string_view line) {
    for (const std::string_view separators : {";", "\t", " \t", ","}) {
        std::vector<std::string_view> cells = split_cells(line, separators);
        while (!cells.empty() && cells.back().empty()) cells.pop_back();
        if (separators == "\t") std::erase(cells, "");
        if (std::optional<Row> row = parse_fields(cells, separators != ",", true)) return row;
    }
    return std::nullopt;
}

std::optional<Row> parse_row(std::string_view line) {
    if (line.find(';') != std::string_view::npos) return parse_fields(split_fields(line, ";"), true);
    if (std::optional<Row> row = parse_fields(split_fields(line, " \t"), true)) return row;
    return parse_fields(split_fields(line, ","), false);
}

}  // namespace concord::io
