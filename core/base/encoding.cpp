// Turns the encodings that editors and spreadsheets save into UTF-8.
#include "core/base/text.hpp"

namespace concord {
namespace {

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int trailing = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
    text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

bool is_utf8(std::string_view bytes) {
    for (std::size_t i = 0; i < bytes.size();) {
        const auto lead = static_cast<unsigned char>(bytes[i++]);
        if (lead < 0x80) continue;
        if (lead < 0xC2 || lead > 0xF4) return false;
        for (int trailing = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3); trailing > 0; --trailing, ++i) {
            if (i == bytes.size() || !is_utf8_continuation(bytes[i])) return false;
        }
    }
    return true;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first * 256U + second : second * 256U + first;
    };
    std::string text;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        char32_t code = unit(i);
        if ((code & 0xFC00U) == 0xD800U && i + 3 < bytes.size() && (unit(i + 2) & 0xFC00U) == 0xDC00U) {
            code = 0x10000U + ((code & 0x3FFU) << 10U) + (unit(i + 2) & 0x3FFU);
            i += 2;
        }
        append_utf8(text, (code & 0x1FF800U) == 0xD800U ? U'\uFFFD' : code);
    }
    return text;
}

std::string from_windows_1252(std::string_view bytes) {
    // The code page is Latin-1 but for these, from 0x80.
    constexpr std::u32string_view specials = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
    std::string text;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        append_utf8(text, byte >= 0x80 && byte < 0xA0 ? specials[byte - 0x80] : byte);
    }
    return text;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

}  // namespace concord
