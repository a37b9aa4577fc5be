// The grammar of array expressions, which follows Python's.
#include "core/language/parser.hpp"
#include "core/language/token_reader.hpp"

namespace concord::language {
namespace {

using Kind = Expression::Kind;

class ArrayParser : TokenReader {
public:
    using TokenReader::TokenReader;

    Expression whole_expression() {
        Expression result = sum();
        if (peek().kind != Token::Kind::End) fail("one of + - * /");
        return result;
    }

private:
    using Rule = Expression (ArrayParser::*)();

    Expression chain(Rule part, std::string_view one_symbol, std::string_view other_symbol) {
        Expression left = (this->*part)();
        while (at(one_symbol) || at(other_symbol)) {
            const Token& symbol = take();
            left = node(Kind::Call, symbol, list(std::move(left), (this->*part)()));
        }
        return left;
    }
    Expression sum() { return chain(&ArrayParser::product, "+", "-"); }
    Expression product() { return chain(&ArrayParser::signed_value, "*", "/"); }

    Expression signed_value() {
        descend(peek().place);
        const Token& sign = peek();
        Expression value = accept("-") ? negated(sign, signed_value()) : (accept("+") ? signed_value() : subscripted());
        ascend();
        return value;
    }

    static Expression negated(Token sign, Expression value) {
        if (value.kind == Kind::Number && !value.name.starts_with('-')) {
            sign.text += value.name;
            sign.number = -value.number;
            return node(Kind::Number, sign, {});
        }
        sign.text = "unary -";
        return node(Kind::Call, sign, list(std::move(value)));
    }

    Expression subscripted() {
        Expression value = primary();
        while (at("[")) {
            const Token& bracket = take();
            if (at("]")) fail("an index");
            value =
                node(Kind::Subscript, bracket, list(std::move(value), one_or_tuple(bracket, &ArrayParser::index, "]")));
        }
        return value;
    }

    Expression primary() {
        const Token& token = peek();
        if (token.kind == Token::Kind::Number) return node(Kind::Number, take(), {});
        if (token.kind == Token::Kind::Text) return node(Kind::Text, take(), {});
        if (accept("...")) return node(Kind::Ellipsis, token, {});
        if (accept("(")) return one_or_tuple(token, &ArrayParser::sum, ")");
        if (accept("[")) return node(Kind::List, token, items(&ArrayParser::sum, "]"));
        if (token.kind != Token::Kind::Name) fail("a value");
        take();
        return accept("(") ? node(Kind::Call, token, items(&ArrayParser::argument, ")")) : node(Kind::Name, token, {});
    }

    std::vector<Expression> items(Rule item, std::string_view closer, std::vector<Expression> found = {}) {
        while (!accept(closer)) {
            found.push_back((this->*item)());
            if (!at(closer) && !accept(",")) fail("',' or '" + std::string(closer) + "'");
        }
        return found;
    }

    Expression one_or_tuple(const Token& opener, Rule item, std::string_view closer) {
        if (accept(closer)) return node(Kind::Tuple, opener, {});
        Expression first = (this->*item)();
        if (accept(",")) return node(Kind::Tuple, opener, items(item, closer, list(std::move(first))));
        expect(closer);
        return first;
    }

    Expression argument() {
        if (peek().kind != Token::Kind::Name || peek(1).kind != Token::Kind::Symbol || peek(1).text != "=")
            return sum();
        const Token& keyword = take();
        take();
        return node(Kind::Keyword, keyword, list(sum()));
    }

    Expression bound() { return at(":") || at(",") || at("]") ? Expression{Kind::Name, peek().place, "None"} : sum(); }

    Expression index() {
        const Token& token = peek();
        Expression start = at(":") ? bound() : sum();
        if (!accept(":")) return start;
        std::vector<Expression> parts = list(std::move(start), bound());
        parts.push_back(accept(":") ? bound() : Expression{Kind::Name, token.place, "None"});
        return node(Kind::Slice, token, std::move(parts));
    }
};

}  // namespace

Expression parse_array_expression(std::string_view source, const std::string& file) {
    return ArrayParser(source, file).whole_expression();
}

}  // namespace concord::language
