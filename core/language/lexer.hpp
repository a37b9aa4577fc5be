// Splits text into tokens, each with its line and column.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/errors.hpp"

namespace concord::language {

struct Token {
    enum class Kind { Name, Number, Text, Symbol, End };
    Kind kind = Kind::End;
    std::string text;
    double number = 0;
    Place place;
    bool starts_line = false;
};

/// The last token is End. A name may hold dots, as in `latex.radius`.
std::vector<Token> tokenize(std::string_view source, const std::string& file);

}  // namespace concord::language
