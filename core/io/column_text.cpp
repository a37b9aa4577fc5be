// Says what the columns of a text table mean.
#include "core/io/column_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_table.hpp"
#include "core/io/units.hpp"

namespace concord::io {
namespace {

constexpr std::size_t header_line_limit = 1000;

/// The columns that a heading in Concord's own names lists, or none. The extra columns of a result are null.
std::vector<const MeasurementColumn*> named_columns(std::string_view line) {
    std::vector<const MeasurementColumn*> columns;
    std::set<std::string> seen;
    for (const std::string_view field : split_fields(line.substr(0, header_line_limit), " \t,;#")) {
        if (field.starts_with('(') && field.ends_with(')')) continue;  // a unit
        if (field.empty()) continue;
        std::string name = lower_case(field);
        if (seen.contains("z") && (name == "p" || name == "dp")) name.back() = 'i';
        const auto* column = std::find_if(measurement_columns.begin(), measurement_columns.end(),
                                          [&](const auto& c) { return lower_case(c.name) == name; });
        const bool is_of_result = name == "data" || (seen.contains("data") && (name == "error" || name == "residual"));
        if ((column == measurement_columns.end() && !is_of_result) || !seen.insert(name).second) return {};
        columns.push_back(is_of_result ? nullptr : column);
    }
    const bool is_1d = seen.contains("q") && !seen.contains("qx") && !seen.contains("qy");
    const bool is_2d = !seen.contains("q") && seen.contains("qx") && seen.contains("qy");
    const bool is_sesans = line.find_first_of("Pp") != std::string_view::npos && !seen.contains("q") &&
                           !seen.contains("qx") && !seen.contains("qy");
    return seen.contains("i") && (seen.contains("z") ? is_sesans : is_1d || is_2d)
               ? columns
               : std::vector<const MeasurementColumn*>{};
}

/// The text in brackets after a leading q, as in "# q (1/um)".
std::optional<std::string_view> stated_q_unit(std::string_view line) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t#\"")));
    if (!line.starts_with('q') && !line.starts_with('Q')) return std::nullopt;
    line = trim(line.substr(1));
    if (!line.starts_with('(') && !line.starts_with('[')) return std::nullopt;
    return line.substr(1, line.find_first_of(")]") - 1);
}

/// The length, in Å, whose reciprocal is the unit of q.
double q_length(const std::vector<std::string_view>& header, std::vector<std::string>& warnings) {
    for (std::size_t i = header.size(); i-- > 0;) {
        const std::string_view line = header[i].substr(0, header_line_limit);
        const std::optional<std::string_view> stated = stated_q_unit(line);
        if (const std::optional<double> length = stated ? reciprocal_length(*stated) : std::nullopt) return *length;
        for (const double length : reciprocal_lengths_in(line)) {
            if (length == 1 || length == 10) return length;
        }
        if (stated)
            warnings.push_back(
                fmt::format("'{}' is not a unit of q that Concord knows, and is ignored", excerpt(*stated)));
    }
    return 1;
}

void read_fourth_column(std::vector<double> fourth, Measurement& data) {
    std::size_t rows = 0;
    std::size_t negative = 0;
    std::size_t above_q = 0;
    for (std::size_t i = 0; i < fourth.size(); ++i) {
        if (!std::isfinite(fourth[i]) || !(data.q[i] > 0)) continue;
        ++rows;
        negative += fourth[i] < 0 ? 1 : 0;
        above_q += fourth[i] > data.q[i] ? 1 : 0;
    }
    if (negative > 0 && negative == rows) {
        for (double& value : fourth) value = -value;
        data.slit_length = std::move(fourth);
    } else if (2 * above_q > rows) {
        data.warnings.emplace_back(
            "the fourth column is larger than q in most rows, so it is not a resolution, and is ignored");
    } else if (negative > 0) {
        data.warnings.emplace_back(
            "the fourth column is negative in some rows, so it is not a resolution, and is ignored");
    } else {
        data.dq = std::move(fourth);
    }
}

void read_by_position(TextTable& table, Measurement& data) {
    std::vector<std::vector<double>>& columns = table.columns;
    data.q = std::move(columns[0]);
    data.intensity = std::move(columns[1]);
    if (columns.size() > 2) data.error = std::move(columns[2]);
    if (columns.size() > 3) read_fourth_column(std::move(columns[3]), data);
    const bool names_mean_q = std::any_of(table.header.begin(), table.header.end(), [](std::string_view line) {
        return lower_case(line).find("meanq") != std::string::npos;
    });
    if (columns.size() == 6 && names_mean_q && data.slit_length.empty()) data.q = std::move(columns[4]);
}

}  // namespace

Measurement read_column_text(std::string_view text, const std::string& file) {
    TextTable table = find_table(text, file, [](std::string_view line) { return !named_columns(line).empty(); });
    Measurement data{.warnings = std::move(table.warnings)};
    std::vector<const MeasurementColumn*> named;
    for (auto line = table.header.rbegin(); named.empty() && line != table.header.rend(); ++line)
        named = named_columns(*line);

    const auto used = static_cast<std::size_t>(std::find(named.begin(), named.end(), nullptr) - named.begin());
    const bool is_result = used < named.size() && std::count(named.begin() + static_cast<long>(used), named.end(),
                                                             nullptr) == std::ssize(named) - static_cast<long>(used);
    if (is_result ? table.columns.size() >= used : (used == named.size() && table.columns.size() == used)) {
        for (std::size_t c = 0; c < used; ++c) data.*named[c]->values = std::move(table.columns[c]);
        if (is_result)
            data.warnings.emplace_back("this is a computed curve; its column I is read, not the data beside it");
    } else {
        read_by_position(table, data);
    }

    const double length = q_length(table.header, data.warnings);
    for (const MeasurementColumn& column : measurement_columns) {
        for (double& value : data.*column.values) value /= column.has_q_unit ? length : 1;
    }
    return data;
}

}  // namespace concord::io
