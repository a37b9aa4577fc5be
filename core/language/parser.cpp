#include "core/language/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/language/token_reader.hpp"

namespace concord::language {
namespace {

constexpr std::array<std::string_view, 12> keywords = {"function", "return", "for", "to",  "if",  "then",
                                                       "else",     "and",    "or",  "not", "sum", "integral"};

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
};
constexpr int not_precedence = 3;
constexpr int power_precedence = 7;
constexpr std::array<BinaryOperator, 13> binary_operators = {{
    {"or", 1},
    {"and", 2},
    {"<", 4},
    {"<=", 4},
    {">", 4},
    {">=", 4},
    {"==", 4},
    {"!=", 4},
    {"+", 5},
    {"-", 5},
    {"*", 6},
    {"/", 6},
    {"^", power_precedence},
}};

class Parser : TokenReader {
public:
    using TokenReader::TokenReader;

    Script script() {
        Script script;
        has_repeats_ = true;
        while (peek().kind != Token::Kind::End) {
            if (!peek().starts_line) fail("an operator or a new line");
            if (accept("function")) {
                script.functions.push_back(function());
            } else if (at("for") || at("if") || is_assignment()) {
                script.statements.push_back(statement());
            } else {
                script.declarations.push_back(declaration());
            }
        }
        return script;
    }

    Expression whole_expression() {
        Expression result = expression();
        if (peek().kind != Token::Kind::End) fail("an operator");
        return result;
    }

private:
    bool is_assignment() const {
        return peek(1).text == "=" || (peek(1).text == "," && peek(1).kind == Token::Kind::Symbol);
    }

    const Token& name(std::string_view expected = "a name") {
        if (peek().kind != Token::Kind::Name || std::count(keywords.begin(), keywords.end(), peek().text) > 0) {
            fail(expected);
        }
        return take();
    }

    Token literal() {
        const bool negative = accept("-");
        if (negative && peek().kind != Token::Kind::Number) fail("a number");
        if (peek().kind == Token::Kind::Symbol || peek().kind == Token::Kind::End) fail("a name, a number or a text");
        Token token = take();
        if (negative) token.number = -token.number;
        return token;
    }

    Declaration declaration() {
        Declaration result{.keyword = name()};
        result.subject = literal();
        if (accept("=")) result.value = expression();
        while (accept(",")) result.attributes.push_back({name(), literal()});
        return result;
    }

    Function function() {
        const Token& named = name();
        Function result{.place = named.place, .name = named.text};
        expect("(");
        do {
            result.arguments.push_back(name().text);
        } while (accept(","));
        expect(")");
        if (accept("=")) {
            result.result = expression();
            return result;
        }
        if (!accept("{")) fail("'=' or '{'");
        while (!accept("return")) {
            if (at("}")) fail("'return'");
            result.body.push_back(statement());
        }
        const Token& keyword = last_taken();
        std::vector<Expression> values = expressions();
        result.result =
            values.size() == 1 ? std::move(values[0]) : node(Expression::Kind::Tuple, keyword, std::move(values));
        expect("}");
        return result;
    }

    std::vector<Expression> range() {
        expect("=");
        Expression first = expression();
        expect("to");
        return list(std::move(first), expression());
    }

    std::vector<Expression> expressions() {
        std::vector<Expression> all;
        do {
            all.push_back(expression());
        } while (accept(","));
        return all;
    }

    std::vector<Statement> block() {
        descend(peek().place);
        expect("{");
        std::vector<Statement> statements;
        while (!accept("}")) statements.push_back(statement());
        ascend();
        return statements;
    }

    Statement branch() {
        Statement result{Statement::Kind::If, last_taken().place};
        result.operands = list(expression());
        result.body = block();
        if (accept("else")) result.otherwise = block();
        return result;
    }

    Statement loop() {
        const Token& counter = name();
        Statement result{Statement::Kind::For, counter.place, counter.text};
        if (accept(",")) result.more_names.push_back(name().text);
        result.operands = range();
        if (!result.more_names.empty()) {
            result.kind = Statement::Kind::Integrate;
            result.operands.push_back(phase());
        }
        result.body = block();
        return result;
    }

    Statement statement() {
        if (accept("if")) return branch();
        if (accept("for")) return loop();
        const Token& named = name();
        Statement result{Statement::Kind::Assign, named.place, named.text};
        while (accept(",")) result.more_names.push_back(name().text);
        expect("=");
        result.operands = list(expression());
        return result;
    }

    Expression phase() {
        if (!accept(",")) fail("',' and the integrand's phase in radians");
        return expression();
    }

    Expression expression(int least_precedence = 1) {
        descend(peek().place);
        Expression left = operand();
        for (;;) {
            const auto* found = std::find_if(binary_operators.begin(), binary_operators.end(),
                                             [&](const BinaryOperator& candidate) { return at(candidate.symbol); });
            if (found == binary_operators.end() || found->precedence < least_precedence) break;
            const Token& symbol = take();
            // Only powers group from the right.
            Expression right = expression(std::min(found->precedence + 1, power_precedence));
            left = node(Expression::Kind::Call, symbol, list(std::move(left), std::move(right)));
        }
        ascend();
        return left;
    }

    Expression operand() {
        const Token& token = peek();
        if (token.kind == Token::Kind::Number) return node(Expression::Kind::Number, take(), {});
        if (accept("+")) return expression(power_precedence);
        if (accept("-")) return negated(token, expression(power_precedence));
        if (accept("not")) return node(Expression::Kind::Call, token, list(expression(not_precedence)));
        if (accept("if")) return conditional(token);
        if (accept("sum")) return series(Expression::Kind::Sum);
        if (accept("integral")) return series(Expression::Kind::Integral);
        if (accept("(")) {
            Expression inner = expression();
            expect(")");
            return inner;
        }
        name("a value");
        if (has_repeats_ && accept("[")) {
            Expression number = expression();
            expect("]");
            return node(Expression::Kind::Repeat, token, list(std::move(number)));
        }
        if (!accept("(")) return node(Expression::Kind::Name, token, {});
        std::vector<Expression> arguments = expressions();
        expect(")");
        return node(Expression::Kind::Call, token, std::move(arguments));
    }

    static Expression negated(Token sign, Expression value) {
        if (value.kind == Expression::Kind::Number) {
            value.number = -value.number;
            return value;
        }
        sign.text = "unary -";
        return node(Expression::Kind::Call, sign, list(std::move(value)));
    }

    Expression conditional(const Token& keyword) {
        std::vector<Expression> parts = list(expression());
        expect("then");
        parts.push_back(expression());
        expect("else");
        parts.push_back(expression());
        return node(Expression::Kind::Call, keyword, std::move(parts));
    }

    Expression series(Expression::Kind kind) {
        expect("(");
        const Token& variable = name();
        std::vector<Expression> parts = range();
        expect(",");
        parts.push_back(expression());
        if (kind == Expression::Kind::Integral) parts.push_back(phase());
        expect(")");
        return node(kind, variable, std::move(parts));
    }

    bool has_repeats_ = false;
};

}  // namespace

Script parse_script(std::string_view source, const std::string& file) {
    return Parser(source, file).script();
}

Expression parse_expression(std::string_view source, const std::string& file) {
    return Parser(source, file).whole_expression();
}

}  // namespace concord::language
