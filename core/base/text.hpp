// Small operations on text that ignore the user's locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace concord {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// Splits at each of `separators`, keeping empty fields.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& words, std::string_view separator);
/// Such as "512 MB" or "21.5 GB", in powers of 1024.
std::string describe_bytes(std::uint64_t bytes);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
inline bool is_utf8_continuation(char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

/// The user's text, cut short and without control characters, to be shown in a message.
std::string excerpt(std::string_view text);

/// "unknown WHAT 'name'", then the nearest known name, or the known names when none is near.
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known);

}  // namespace concord
