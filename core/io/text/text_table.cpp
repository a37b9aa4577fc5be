#include "core/io/text/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/io/text/numbers.hpp"

namespace concord::io {
namespace {

constexpr std::size_t starting_rows = 5;
constexpr std::size_t row_length_limit = 100'000;

/// A spreadsheet saves an empty row as its separators.
bool is_blank(std::string_view line) {
    return line.find_first_not_of(" \t,;\"\x1A") == std::string_view::npos;
}

bool is_comment(std::string_view line) {
    return trim(line).starts_with('#') || trim(line).starts_with("\"#");
}

class TableFinder {
public:
    TableFinder(std::string_view text, const std::string& file) : lines_(split_lines(text)), file_(file) {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (!is_blank(lines_[i]) && !is_comment(lines_[i])) content_.push_back(i);
        }
    }

    TextTable find(const std::function<bool(std::string_view)>& is_heading) {
        if (content_.empty()) throw InputError({file_}, "the file is empty, or holds only comments");
        const std::size_t first = find_start(is_heading);
        for (std::size_t i = 0; i < content_[first]; ++i) {
            if (!is_blank(lines_[i])) table_.header.push_back(lines_[i]);
        }
        const std::size_t end = read_rows(first);
        check_footer(end);
        check_header(first);
        table_.is_text.resize(table_.columns.size());
        return std::move(table_);
    }

private:
    // Positions count the lines that are neither blank nor comments.
    std::string_view text(std::size_t position) const { return lines_[content_[position]]; }
    int line_number(std::size_t position) const { return static_cast<int>(content_[position]) + 1; }
    std::optional<Row> row(std::size_t position) const {
        if (text(position).size() > row_length_limit) return std::nullopt;
        if (!has_text_) return parse_row(text(position));
        const std::optional<Row> found = parse_row_with_text(text(position));
        return found && (table_.is_text.empty() || found->is_text == table_.is_text) ? found : std::nullopt;
    }
    std::size_t width(std::size_t position) const {
        const std::optional<Row> found = row(position);
        return found ? found->values.size() : 0;
    }

    std::optional<std::size_t> find_run(const std::function<bool(std::string_view)>& is_heading) const {
        std::size_t run = 0;
        Row last;
        for (std::size_t position = 0; position < content_.size(); ++position) {
            const Row found = row(position).value_or(Row{});
            const bool goes_on = found.values.size() == last.values.size() && found.is_text == last.is_text;
            run = found.values.empty() ? 0 : (goes_on ? run + 1 : 1);
            last = found;
            if (run == starting_rows) return position + 1 - run;
        }
        const std::size_t before = content_.size() - run;
        const bool is_whole_file = run > 0 && ((before == 0 && !has_text_) || (before == 1 && is_heading(text(0))));
        return is_whole_file ? std::optional(before) : std::nullopt;
    }

    /// Lines of a header can look like rows with text, so rows of numbers alone come first.
    std::size_t find_start(const std::function<bool(std::string_view)>& is_heading) {
        for (const bool has_text : {false, true}) {
            has_text_ = has_text;
            if (const std::optional<std::size_t> start = find_run(is_heading)) {
                table_.is_text = row(*start).value_or(Row{}).is_text;
                return *start;
            }
        }
        for (std::size_t position = content_.size(); position-- > 0;) {
            if (width(position) > 0 || !leading_number(position)) continue;
            throw InputError({file_, line_number(position)},
                             fmt::format("found no table of data: a row is two or more numbers, with text only in "
                                         "columns that hold text throughout, which '{}' is not; mend it",
                                         excerpt(text(position))));
        }
        throw InputError({file_},
                         "found no table of data: expected at least five lines in a row of two or more numbers "
                         "(q, I, and then dI and dq) and nothing else, split by blanks, tabs, semicolons or commas");
    }

    std::size_t read_rows(std::size_t position) {
        table_.columns.resize(width(position));
        bool has_decimal_point = false;
        std::optional<std::pair<std::size_t, std::string_view>> ambiguous;
        for (; position < content_.size(); ++position) {
            const std::optional<Row> found = row(position);
            if (!found || found->values.size() != table_.columns.size()) break;
            for (std::size_t c = 0; c < found->values.size(); ++c) table_.columns[c].push_back(found->values[c]);
            has_decimal_point = has_decimal_point || found->has_decimal_point;
            if (!ambiguous && !found->ambiguous.empty()) ambiguous = {position, found->ambiguous};
        }
        if (ambiguous && has_decimal_point) {
            throw InputError({file_, line_number(ambiguous->first)},
                             fmt::format("the comma in '{}' may group thousands, since the table also has decimal "
                                         "points; save it with one decimal mark and no grouping",
                                         ambiguous->second));
        }
        return position;
    }

    std::optional<double> leading_number(std::size_t position) const {
        for (const std::string_view separators : {" \t;", ","}) {
            const std::vector<std::string_view> fields = split_fields(text(position).substr(0, 100), separators);
            if (const auto number = fields.empty() ? std::nullopt : parse_number(fields[0], true)) return number;
        }
        return std::nullopt;
    }

    /// Whether a line is a row of the table but for one field, as when a spreadsheet left an error in a cell.
    bool is_nearly_a_row(std::size_t position) const {
        const std::size_t columns = table_.columns.size();
        for (const std::string_view separators : {" \t;", ","}) {
            const std::vector<std::string_view> fields = split_fields(text(position).substr(0, 1000), separators);
            auto numbers = static_cast<std::size_t>(std::ranges::count(table_.is_text, true));
            bool has_fraction = false;
            for (const std::string_view field : fields) {
                const std::optional<double> number = parse_number(field, true);
                numbers += number ? 1 : 0;
                has_fraction = has_fraction || (number && *number != std::floor(*number));
            }
            if (has_fraction && numbers + 1 == columns && fields.size() <= columns + (columns > 2 ? 1 : 0)) return true;
        }
        return false;
    }

    void check_footer(std::size_t end) {
        for (std::size_t position = end; position < content_.size(); ++position) {
            if (width(position) != table_.columns.size()) continue;
            throw InputError({file_, line_number(end)},
                             fmt::format("the table is damaged: '{}' is not a row of {} numbers, and rows go on at "
                                         "line {}; mend the line or start it with #",
                                         excerpt(text(end)), table_.columns.size(), line_number(position)));
        }
        if (end < content_.size() && (leading_number(end) || is_nearly_a_row(end))) {
            table_.warnings.push_back(fmt::format(
                "the table ends before line {}, '{}', which is not a row of {} numbers; the rest is ignored",
                line_number(end), excerpt(text(end)), table_.columns.size()));
        }
    }

    /// Damage among the first five rows makes them look like a header. Says so when they lead up to the table.
    void check_header(std::size_t first) {
        const std::vector<double>& q = table_.columns[0];
        for (std::size_t position = first - std::min(first, 2 * starting_rows); position < first; ++position) {
            const double start = leading_number(position).value_or(0);
            const bool could_be_q = start > 0 && start != std::floor(start);
            const bool leads_up = could_be_q && (q.front() <= q.back()) == (start <= q.front());
            if (!leads_up && !(position + 1 == first && is_nearly_a_row(position))) continue;
            table_.warnings.push_back(
                fmt::format("line {}, '{}', looks like data but is ignored: the unbroken table starts at line {}",
                            line_number(position), excerpt(text(position)), line_number(first)));
            return;
        }
    }

    std::vector<std::string_view> lines_;
    std::vector<std::size_t> content_;
    const std::string& file_;
    bool has_text_ = false;
    TextTable table_;
};

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const auto end = static_cast<std::size_t>(
            std::find_if(text.begin(), text.end(), [](char c) { return c == '\r' || c == '\n'; }) - text.begin());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
    return lines;
}

TextTable find_table(std::string_view text, const std::string& file,
                     const std::function<bool(std::string_view)>& is_heading) {
    return TableFinder(text, file).find(is_heading);
}

}  // namespace concord::io
