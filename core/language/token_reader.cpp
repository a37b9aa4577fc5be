#include "core/language/token_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace concord::language {
namespace {

constexpr int nesting_limit = 200;

[[noreturn]] void fail_too_deep(const Place& place) {
    throw InputError(place, fmt::format("nested more than {} deep; name some of the parts", nesting_limit));
}

}  // namespace

bool TokenReader::accept(std::string_view word) {
    if (!at(word)) return false;
    take();
    return true;
}

void TokenReader::expect(std::string_view word) {
    if (!accept(word)) fail(fmt::format("'{}'", word));
}

void TokenReader::fail(std::string_view expected) const {
    const std::string found = peek().kind == Token::Kind::End ? "the end" : "'" + excerpt(peek().text) + "'";
    throw InputError(peek().place, fmt::format("expected {}, found {}", expected, found));
}

void TokenReader::descend(const Place& place) {
    if (++nesting_ > nesting_limit) fail_too_deep(place);
}

Expression TokenReader::node(Expression::Kind kind, const Token& token, std::vector<Expression> operands) {
    int depth = 0;
    for (const Expression& operand : operands) depth = std::max(depth, operand.depth);
    if (depth >= nesting_limit) fail_too_deep(token.place);
    return {kind, token.place, token.text, token.number, std::move(operands), depth + 1};
}

}  // namespace concord::language
