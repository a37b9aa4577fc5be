#include "core/platform/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <regex>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace concord {
namespace {

/// Where a unit of `skipped` bytes is invalid, it becomes U+FFFD. With 0 there is then no result.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding, std::size_t skipped) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw ComputeError(std::string("this system's C library cannot decode ") + encoding);
    std::string text((skipped == 0 ? 1 : 3) * bytes.size() + 3, '\0');
    char* next = const_cast<char*>(bytes.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast): iconv only reads
    char* out = text.data();
    std::size_t left = bytes.size();
    std::size_t room = text.size();
    while (iconv(converter, &next, &left, &out, &room) == static_cast<std::size_t>(-1) && skipped > 0 &&
           left >= skipped) {
        out = std::copy_n("\uFFFD", 3, out);
        room -= 3;
        next += skipped;
        left -= skipped;
    }
    iconv_close(converter);
    text.resize(text.size() - room);
    return left > 0 && skipped == 0 ? std::nullopt : std::optional(std::move(text));
}

}  // namespace

std::string decode_text(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return to_utf8(bytes, "UTF-16", 2).value_or("");
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    if (std::optional<std::string> text = to_utf8(bytes, "UTF-8", 0)) return std::move(*text);
    return to_utf8(bytes, "WINDOWS-1252", 1).value_or("");
}

void sort_naturally(std::vector<std::filesystem::path>& files) {
    // strverscmp would take a number with leading zeros for a fraction.
    static const std::regex leading_zeros("(^|[^0-9])0+(?=[0-9])");
    std::vector<std::pair<std::string, std::filesystem::path>> keyed;
    keyed.reserve(files.size());
    for (const std::filesystem::path& file : files)
        keyed.emplace_back(std::regex_replace(lower_case(file.string()), leading_zeros, "$1"), file);
    std::ranges::sort(keyed, [](const auto& a, const auto& b) {
        const int order = strverscmp(a.first.c_str(), b.first.c_str());
        return order != 0 ? order < 0 : a.second < b.second;
    });
    std::ranges::transform(keyed, files.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace concord
