#include "core/io/text/units.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/text.hpp"

namespace concord::io {
namespace {

struct Length {
    std::string_view name;
    double angstroms;
};
constexpr auto lengths = std::to_array<Length>({
    {"a", 1},
    {"aa", 1},
    {"ang", 1},
    {"angs", 1},
    {"angstrom", 1},
    {"angstroem", 1},
    {"nm", 10},
    {"nanometer", 10},
    {"nanometre", 10},
    {"um", 1e4},
    {"micron", 1e4},
    {"micrometer", 1e4},
    {"micrometre", 1e4},
    {"mm", 1e7},
    {"millimeter", 1e7},
    {"millimetre", 1e7},
    {"cm", 1e8},
    {"centimeter", 1e8},
    {"centimetre", 1e8},
    {"m", 1e10},
    {"meter", 1e10},
    {"metre", 1e10},
});

/// Lower case, with one spelling for each letter and for the power -1.
std::string normalized(std::string_view text) {
    constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"\u00C5", "a"}, {"\u212B", "a"}, {"\u00E5", "a"}, {"a\u030A", "a"}, {"ö", "o"}, {"\u00B5", "u"},
        {"\u03BC", "u"}, {"⁻", "-"},      {"−", "-"},      {"–", "-"},       {"¹", "1"}, {"<sup>", ""},
        {"\\s-", "-"},   {"**", ""},      {"^", ""},       {"{", ""},        {"}", ""},  {"$", ""},
        {"\\", ""},      {"(-1)", "-1"},  {" /", "/"},     {"/ ", "/"},      {"_", " "}, {"n m-1", "nm-1"},
    });
    std::string plain = lower_case(text);
    for (const auto& [from, to] : spellings) plain = replace_all(std::move(plain), from, to);
    return plain;
}

std::optional<double> length_named(std::string_view word) {
    for (const Length& length : lengths) {
        const bool is_plural =
            length.name.size() > 4 && word.ends_with('s') && word.substr(0, word.size() - 1) == length.name;
        if (word == length.name || is_plural) return length.angstroms;
    }
    return std::nullopt;
}

struct Mention {
    double angstroms;
    /// Whether the text is this unit and nothing else.
    bool is_whole;
};

/// The length of the marker of a reciprocal that ends `before`, or 0.
std::size_t marker_before(std::string_view before) {
    for (const std::string_view marker : {"1/", "inverse ", "inv ", "inv. ", "per ", "reciprocal "}) {
        if (!before.ends_with(marker)) continue;
        const char earlier = before.size() > marker.size() ? before[before.size() - marker.size() - 1] : ' ';
        if (!is_digit(earlier) && !is_letter(earlier) && earlier != '.') return marker.size();
    }
    return before == "/" || before.ends_with("(/") || before.ends_with("[/") ? 1 : 0;
}

std::vector<Mention> mentions(std::string_view text) {
    std::vector<Mention> found;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        for (end = begin; end < text.size() && is_letter(text[end]);) ++end;
        const std::optional<double> length = length_named(text.substr(begin, end - begin));
        if (!length || (begin > 0 && is_digit(text[begin - 1]))) continue;
        std::string_view after = text.substr(end);
        const std::size_t marker = marker_before(text.substr(0, begin));
        if (marker == 0 && !after.starts_with("-1")) continue;
        after.remove_prefix(marker == 0 ? 2 : 0);
        // 1/Å² and nm⁻¹² are other units.
        if (after.starts_with("²") || after.starts_with("³") || (!after.empty() && is_digit(after[0]))) continue;
        found.push_back({*length, begin == marker && after.empty()});
    }
    return found;
}

}  // namespace

std::optional<double> reciprocal_length(std::string_view unit) {
    const std::vector<Mention> found = mentions(normalized(trim(unit)));
    return found.size() == 1 && found[0].is_whole ? std::optional(found[0].angstroms) : std::nullopt;
}

double length_of_q_unit(std::string_view unit, const Place& place) {
    if (trim(unit).empty()) return 1;
    if (const std::optional<double> length = reciprocal_length(trim(unit))) return *length;
    throw InputError(place, "'" + excerpt(unit) + "' is not a unit of q; use 1/A, 1/nm, 1/um, 1/mm, 1/cm or 1/m");
}

IntensityUnit intensity_unit(std::string_view unit) {
    constexpr double centimetre = 1e8;  // Å
    std::string plain = normalized(trim(unit));
    for (const char* solid_angle : {"steradians", "steradian", "sterad", "ster", "srad"})
        plain = replace_all(plain, solid_angle, "sr");
    for (const char* per : {" per sr", "/sr", "sr-1", " sr", "*sr", ".sr", "·sr"}) plain = replace_all(plain, per, "");
    plain = replace_all(replace_all(plain, "1/(", "(1/"), "·", " ");
    if (const std::size_t open = plain.find_last_of("([");
        open != std::string::npos && plain.find_first_of(")]", open) + 1 == plain.size())
        plain = plain.substr(open + 1, plain.size() - open - 2);
    while (plain.ends_with('*') || plain.ends_with('.')) plain.pop_back();
    const std::optional<double> length = reciprocal_length(plain);
    return length ? IntensityUnit{"1/cm", centimetre / *length} : IntensityUnit{std::string(trim(unit))};
}

std::vector<double> reciprocal_lengths_in(std::string_view line) {
    std::vector<double> angstroms;
    for (const Mention& mention : mentions(normalized(line))) angstroms.push_back(mention.angstroms);
    return angstroms;
}

}  // namespace concord::io
