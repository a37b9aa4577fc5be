#include "core/io/measurements/measured_part.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/io/measurements/heading.hpp"
#include "core/io/text/numbers.hpp"
#include "core/io/text/text_table.hpp"

namespace concord::io {
namespace {

using Lines = std::vector<std::string_view>;

/// Past so many lines of words, none is taken for a heading.
constexpr int worded_line_limit = 2000;

bool has_words(std::string_view line) {
    return std::ranges::any_of(line,
                               [](char c) { return is_letter(c) && c != 'e' && c != 'E' && c != 'd' && c != 'D'; });
}

struct Headings {
    /// The first line that names q and another column, or the end.
    Lines::const_iterator of_curve;
    Heading curve;
    bool has_distances = false;
};

Headings find_headings(const Lines& lines) {
    Headings found{lines.end()};
    int worded = 0;
    for (auto line = lines.begin(); line != lines.end() && worded < worded_line_limit; ++line) {
        if (!has_words(*line)) continue;
        ++worded;
        for (const Heading& heading : headings_in(*line)) {
            if (heading.size() > 1 && heading[0].stem == "r" && lower_case(heading[1].text).starts_with("p(r)"))
                found.has_distances = true;
            const bool names_curve =
                count_role(heading, ColumnRole::Intensity) > 0 ||
                (count_role(heading, ColumnRole::Q) > 0 && line->find_first_of(",;") != std::string_view::npos);
            if (found.curve.empty() && has_abscissa(heading) && names_curve)
                std::tie(found.of_curve, found.curve) = std::pair{line, heading};
        }
    }
    return found;
}

/// Rows that are narrower than the heading are extrapolated.
std::string curve_of_inversion(const Lines& lines, const Headings& headings) {
    std::string text(headings.of_curve - lines.begin(), '\n');
    text.append(*headings.of_curve);
    for (auto line = headings.of_curve + 1; line != lines.end() && (parse_row(*line) || !has_words(*line)); ++line) {
        const std::optional<Row> row = parse_row(*line);
        text.append("\n").append(row && row->values.size() == 2 && headings.curve.size() > 2 ? "" : *line);
    }
    return text;
}

std::optional<std::string> with_empty_cells_filled(const Lines& lines, const Headings& headings) {
    const std::string_view separator = headings.of_curve->find(';') != std::string_view::npos ? ";" : ",";
    if (split_cells(*headings.of_curve, separator).size() != headings.curve.size()) return std::nullopt;
    const std::string twice = std::string(separator).append(separator);
    const auto has_gap = [&](std::string_view line) {
        return line.starts_with(separator) || line.ends_with(separator) || line.find(twice) != std::string_view::npos;
    };
    if (std::none_of(headings.of_curve + 1, lines.end(), has_gap)) return std::nullopt;
    std::string text;
    for (auto line = lines.begin(); line != lines.end(); ++line, text += '\n') {
        const Lines cells = line > headings.of_curve && has_gap(*line) ? split_cells(*line, separator) : Lines{};
        if (cells.size() != headings.curve.size() ||
            std::ranges::none_of(cells, [](std::string_view cell) { return parse_number(cell, true).has_value(); })) {
            text += *line;
            continue;
        }
        for (const std::string_view& cell : cells)
            text.append(&cell == cells.data() ? "" : separator).append(cell.empty() ? "nan" : cell);
    }
    return text;
}

}  // namespace

std::optional<std::string> measured_part(std::string_view text, const std::string& file) {
    const Lines lines = split_lines(text);
    const Headings headings = find_headings(lines);
    const bool is_inversion =
        headings.has_distances ||
        (!headings.curve.empty() && std::ranges::count(headings.curve, "jexp", &ColumnName::stem) > 0);
    if (!headings.curve.empty())
        return is_inversion ? curve_of_inversion(lines, headings) : with_empty_cells_filled(lines, headings);
    if (is_inversion)
        throw InputError(
            {file},
            "this is a distribution of distances, P(r), and no curve I(q); open the data that it was made from");
    return std::nullopt;
}

}  // namespace concord::io
