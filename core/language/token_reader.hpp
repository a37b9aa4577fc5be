// What the parsers share: stepping through tokens, and making nodes, within a limit of nesting.
#pragma once

#include "core/language/syntax.hpp"

namespace concord::language {

class TokenReader {
public:
    TokenReader(std::string_view source, const std::string& file) : tokens_(tokenize(source, file)) {}

protected:
    const Token& peek(std::size_t ahead = 0) const { return tokens_[position_ + ahead]; }
    const Token& last_taken() const { return tokens_[position_ - 1]; }
    const Token& take() { return tokens_[position_++]; }
    bool at(std::string_view word) const { return peek().kind != Token::Kind::Text && peek().text == word; }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    [[noreturn]] void fail(std::string_view expected) const;

    /// Around each rule that can reach itself.
    void descend(const Place& place);
    void ascend() { --nesting_; }

    static Expression node(Expression::Kind kind, const Token& token, std::vector<Expression> operands);

    template <typename... Operands>
    static std::vector<Expression> list(Operands... operands) {
        std::vector<Expression> all;
        (all.push_back(std::move(operands)), ...);
        return all;
    }

private:
    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    int nesting_ = 0;
};

}  // namespace concord::language
