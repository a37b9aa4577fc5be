#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace concord {
namespace {

/// Edits that turn one word into the other; swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> fields;
    for (std::size_t start = 0;;) {
        const auto end = text.find_first_of(separators, start);
        fields.push_back(text.substr(start, end - start));
        if (end == std::string_view::npos) return fields;
        start = end + 1;
    }
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) text.append(i == 0 ? "" : separator).append(words[i]);
    return text;
}

std::string describe_bytes(std::uint64_t bytes) {
    auto size = static_cast<double>(bytes);
    for (const char* unit : {"bytes", "kB", "MB"}) {
        if (size < 1024) return fmt::format("{:.0f} {}", size, unit);
        size /= 1024;
    }
    return fmt::format("{:.1f} GB", size);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos) return text;
    std::string replaced;
    std::size_t start = 0;
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, start)) {
        replaced.append(text, start, at - start).append(to);
        start = at + from.size();
    }
    return replaced.append(text, start);
}

std::string excerpt(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && is_utf8_continuation(text[length])) --length;
    std::string shown(text.substr(0, length));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return length < text.size() ? shown + "..." : shown;
}

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
    const std::string typed = lower_case(excerpt(name));
    const std::string* nearest = nullptr;
    double best = 0.55;
    for (const std::string& candidate : known) {
        const std::string lower = lower_case(candidate);
        double distance = static_cast<double>(edit_distance(typed, lower)) /
                          static_cast<double>(std::max({typed.size(), lower.size(), std::size_t{1}}));
        if (typed.size() >= 3 && lower.find(typed) != std::string::npos) distance /= 2;
        if (distance < best) {
            best = distance;
            nearest = &candidate;
        }
    }
    std::string message = fmt::format("unknown {} '{}'", what, excerpt(name));
    if (nearest != nullptr) return fmt::format("{}; did you mean '{}'?", message, *nearest);
    if (!known.empty() && known.size() <= 24) return message + "; choose from " + join(known, ", ");
    return message;
}

}  // namespace concord
