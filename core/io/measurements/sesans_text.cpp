#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/base/text.hpp"
#include "core/io/measurements/instrument_text.hpp"
#include "core/io/text/line_reader.hpp"
#include "core/io/text/numbers.hpp"

namespace concord::io {
namespace {

struct SesansValue {
    std::string_view text;
    Place place;
};

using SesansHeader = std::map<std::string_view, SesansValue>;

SesansHeader take_sesans_header(LineReader& reader) {
    SesansHeader header;
    for (std::string_view line; (line = reader.take("BEGIN_DATA")) != "BEGIN_DATA";) {
        const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
        header[line.substr(0, end)] = {trim(line.substr(end)), reader.place()};
    }
    const SesansValue& version = header["FileFormatVersion"];
    if (version.text != "1" && !version.text.starts_with("1."))
        throw InputError(version.place,
                         fmt::format("Concord reads SESANS format 1.x, not '{}'", excerpt(version.text)));
    return header;
}

/// In Å.
double length_unit(const SesansHeader& header, const std::string& column, const std::string& file) {
    const std::map<std::string_view, double> units{{"A", 1}, {"Å", 1}, {"nm", 10}, {"um", 1e4}, {"µm", 1e4}};
    const auto given = header.find(column + "_unit");
    if (given == header.end())
        throw InputError({file}, fmt::format("the header has no {0}_unit; add a line such as '{0}_unit A'", column));
    if (units.contains(given->second.text)) return units.at(given->second.text);
    throw InputError(given->second.place,
                     fmt::format("'{}' is not a unit of length here; use A, nm or um", excerpt(given->second.text)));
}

/// The sine of the greatest angle that is accepted, if the header gives one.
std::optional<double> accepted_sine(const SesansHeader& header) {
    const auto given = header.find("Theta_zmax");
    if (given == header.end()) return std::nullopt;
    const auto unit = header.find("Theta_zmax_unit");
    const double angle = parse_number(given->second.text, true).value_or(NAN);
    if (angle > 0 && (unit == header.end() || lower_case(unit->second.text).starts_with("rad")))
        return std::sin(std::min(angle, std::numbers::pi / 2));
    throw InputError(given->second.place, "Theta_zmax must be an angle above 0, in radians");
}

}  // namespace

Measurement read_sesans(std::string_view text, const std::string& file) {
    LineReader reader(text, file);
    SesansHeader header = take_sesans_header(reader);
    std::vector<std::string_view> names;
    while (names.empty()) {
        names = split(reader.take("the names of its columns"), " \t");
        std::erase(names, "");
    }
    const Place heading = reader.place();
    const std::vector<std::vector<double>> columns = reader.take_columns();
    if (columns.size() != names.size())
        throw InputError(heading,
                         fmt::format("{} columns are named, but the rows have {}", names.size(), columns.size()));
    const auto column = [&](const std::string& name, bool is_length) {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) throw InputError(heading, fmt::format("a SESANS file needs a column named {}", name));
        std::vector<double> values = columns[found - names.begin()];
        const double unit = is_length ? length_unit(header, name, file) : 1;
        for (double& value : values) value *= unit;
        return values;
    };
    Measurement data{.z = column("SpinEchoLength", true),
                     .intensity = column("Depolarisation", false),
                     .error = column("Depolarisation_error", false),
                     .title = std::string(header["DataFileTitle"].text)};
    const std::vector<double> wavelengths = column("Wavelength", true);
    if (std::any_of(wavelengths.begin(), wavelengths.end(), [](double wavelength) { return wavelength <= 0; }))
        throw InputError(heading, "every Wavelength must be above 0");
    if (const std::optional<double> sine = accepted_sine(header)) {
        for (const double wavelength : wavelengths)
            data.accepted_q.push_back(2 * std::numbers::pi * *sine / wavelength);
    }
    return data;
}

}  // namespace concord::io
