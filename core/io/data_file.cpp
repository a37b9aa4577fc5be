#include "core/io/data_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/io/cansas_xml.hpp"
#include "core/io/column_text.hpp"
#include "core/io/text_table.hpp"

namespace concord::io {
namespace {

constexpr std::size_t data_limit_megabytes = 256;
constexpr std::size_t opening_bytes = 8192;

/// The first lines of a file, trimmed, with at least four entries.
using Opening = std::vector<std::string_view>;

bool any_starts_with(const Opening& lines, std::string_view start) {
    return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) { return line.starts_with(start); });
}

bool is_xml(const Opening& lines) {
    const auto first = std::find_if(lines.begin(), lines.end(), [](std::string_view line) { return !line.empty(); });
    // Some column files have the heading <X> <Y> <dY>.
    return first != lines.end() && (first->starts_with("<?xml") || first->starts_with("<!") ||
                                    (first->starts_with('<') && first->find("SAS") != std::string_view::npos));
}

bool is_isis_image(const Opening& lines) {
    const auto is_axis = [](std::string_view line) {
        return line.starts_with("6 ") &&
               std::any_of(line.begin(), line.end(), [](char c) { return c == 'q' || c == 'Q'; });
    };
    return is_axis(lines[1]) && is_axis(lines[2]);
}

struct Format {
    std::string_view name;
    bool (*matches)(const Opening&);
    /// Null for a format that is recognised only so that it is not mistaken for column text.
    Measurement (*read)(std::string_view text, const std::string& file, std::size_t entry);
};

constexpr auto formats = std::to_array<Format>({
    {"an HDF5 file", [](const Opening& lines) { return lines[0].ends_with("HDF") && lines[1] == "\x1A"; }, nullptr},
    {"a binary file",
     [](const Opening& lines) {
         return std::any_of(lines.begin(), lines.end(),
                            [](std::string_view line) { return line.find('\0') != std::string_view::npos; });
     },
     nullptr},
    {"canSAS XML", is_xml, read_cansas_xml},
    {"a SESANS file", [](const Opening& lines) { return any_starts_with(lines, "FileFormatVersion"); }, nullptr},
    {"a NIST 2-D file", [](const Opening& lines) { return any_starts_with(lines, "ASCII data"); }, nullptr},
    {"an ISIS 2-D file", is_isis_image, nullptr},
    {"an Anton Paar file",
     [](const Opening& lines) {
         return lines[1].starts_with("SAXS") && lines[2].find_first_not_of(" \t0123456789") == std::string_view::npos &&
                !lines[2].empty();
     },
     nullptr},
    {"column text", [](const Opening&) { return true; },
     [](std::string_view text, const std::string& file, std::size_t) { return read_column_text(text, file); }},
});

}  // namespace

Measurement parse_measurement(std::string_view bytes, const std::string& file, std::size_t entry) {
    const std::string text = decode_text(bytes);
    Opening opening = split_lines(std::string_view(text).substr(0, opening_bytes));
    std::transform(opening.begin(), opening.end(), opening.begin(), trim);
    opening.resize(std::max<std::size_t>(opening.size(), 4));
    const Format& format =
        *std::find_if(formats.begin(), formats.end(), [&](const Format& f) { return f.matches(opening); });
    if (format.read == nullptr) {
        throw InputError(
            {file},
            fmt::format("this is {}, which this version does not read; export the curve as column text or canSAS XML",
                        format.name));
    }

    Measurement measurement = format.read(text, file, entry);
    if (entry >= measurement.entries) {
        throw InputError(
            {file}, fmt::format("there is no entry {}: the file has {}, numbered from 0", entry, measurement.entries));
    }
    clean(measurement, file);
    for (std::string& warning : measurement.warnings) warning.insert(0, file + ": ");
    return measurement;
}

Measurement read_measurement(const std::filesystem::path& path, std::size_t entry) {
    return parse_measurement(read_file(path, data_limit_megabytes), path.string(), entry);
}

}  // namespace concord::io
