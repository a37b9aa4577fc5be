#include "core/language/lexer.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "core/base/text.hpp"

namespace concord::language {
namespace {

constexpr auto symbols = std::to_array<std::string_view>(
    {"...", "**=", "//=", "**", "//", "+=", "-=", "*=", "/=", "%=", "<=", ">=", "==", "!=", "%", ";",
     "+",   "-",   "*",   "/",  "^",  "<",  ">",  "=",  "(",  ")",  "{",  "}",  "[",  "]",  ",", ":"});

bool starts_name(char c) {
    return is_letter(c) || c == '_';
}

class Lexer {
public:
    Lexer(std::string_view source, const std::string& file) : rest_(source), place_{file, 1, 1} {}

    Token next() {
        skip_blanks_and_comments();
        Token token{.place = place_, .starts_line = place_.line != last_line_};
        if (rest_.empty()) return token;
        if (starts_name(rest_[0])) {
            read_name(token);
        } else if (is_digit(rest_[0]) || (rest_[0] == '.' && is_digit(peek(1)))) {
            read_number(token);
        } else if (rest_[0] == '"' || rest_[0] == '\'') {
            read_text(token);
        } else {
            read_symbol(token);
        }
        last_line_ = place_.line;
        return token;
    }

private:
    char peek(std::size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }

    std::string_view take(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        for (const char c : taken) {
            if (c == '\n') {
                ++place_.line;
                place_.column = 1;
            } else if (!is_utf8_continuation(c)) {
                ++place_.column;
            }
        }
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_blanks_and_comments() {
        for (take(rest_.find_first_not_of(" \t\r\n")); peek(0) == '#'; take(rest_.find_first_not_of(" \t\r\n"))) {
            take(rest_.find('\n'));
        }
    }

    void read_name(Token& token) {
        std::size_t length = 1;
        while (starts_name(peek(length)) || is_digit(peek(length)) ||
               (peek(length) == '.' && starts_name(peek(length + 1)))) {
            ++length;
        }
        token.kind = Token::Kind::Name;
        token.text = take(length);
    }

    void read_number(Token& token) {
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), token.number);
        if (error != std::errc()) throw InputError(place_, "this number is out of range");
        token.kind = Token::Kind::Number;
        token.text = take(end - rest_.data());
    }

    void read_text(Token& token) {
        const std::string_view quote = rest_.starts_with(R"(""")") ? R"(""")" : rest_.substr(0, 1);
        take(quote.size());
        const auto end = rest_.find(quote);
        if (end == std::string_view::npos || (quote.size() == 1 && rest_.find('\n') < end)) {
            throw InputError(token.place, fmt::format("this text has no closing {}", quote));
        }
        token.kind = Token::Kind::Text;
        token.text = trim(take(end));
        take(quote.size());
    }

    void read_symbol(Token& token) {
        for (const std::string_view symbol : symbols) {
            if (!rest_.starts_with(symbol)) continue;
            take(symbol.size());
            token.kind = Token::Kind::Symbol;
            token.text = symbol == "**" ? "^" : symbol;
            return;
        }
        std::size_t length = 1;
        while (is_utf8_continuation(peek(length))) ++length;
        throw InputError(place_, fmt::format("unexpected character '{}'", excerpt(rest_.substr(0, length))));
    }

    std::string_view rest_;
    Place place_;
    int last_line_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, const std::string& file) {
    Lexer lexer(source, file);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != Token::Kind::End);
    return tokens;
}

}  // namespace concord::language
