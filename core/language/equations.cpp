#include "core/language/equations.hpp"

#include <algorithm>
#include <array>

#include "core/language/token_reader.hpp"

namespace concord::language {
namespace {

constexpr auto operator_words = std::to_array<std::string_view>({"and", "or", "not", "for", "in", "if", "else"});

enum Precedence : std::uint8_t { None, Or, And, Not, Comparison, Sum, Product, Power };

// clang-format off
constexpr auto operators = std::to_array<std::pair<std::string_view, Precedence>>({
    {"or", Or}, {"and", And}, {"<", Comparison}, {"<=", Comparison}, {">", Comparison}, {">=", Comparison},
    {"==", Comparison}, {"!=", Comparison}, {"+", Sum}, {"-", Sum}, {"*", Product}, {"/", Product}, {"//", Product},
    {"%", Product}, {"^", Power},
});
// clang-format on

class EquationParser : TokenReader {
public:
    explicit EquationParser(std::string_view source) : TokenReader(source, "") {}

    Expression whole_formula() {
        Expression result = expression();
        if (!is_done()) fail("an operator");
        return result;
    }

    std::vector<Assignment> assignments() {
        std::vector<Assignment> all;
        while (!is_done()) {
            if (accept(";")) continue;
            all.push_back(assignment());
            if (!is_done() && !at(";") && !peek().starts_line) fail("an operator, a semicolon or a new line");
        }
        return all;
    }

    std::vector<Equation> equations() {
        std::vector<Equation> all;
        while (!is_done()) {
            all.push_back(equation());
            if (!is_done() && !peek().starts_line) fail("flags in brackets, or a new line");
        }
        return all;
    }

    Generator generator() {
        Generator result{expression()};
        if (accept("for")) {
            result.counter = name("a name for the counter");
            expect("in");
            result.range = operand();
        }
        if (accept("if")) result.condition = expression();
        if (!is_done()) fail("an operator, 'for' or 'if'");
        return result;
    }

private:
    bool is_done() const { return peek().kind == Token::Kind::End; }

    bool at_name() const {
        return peek().kind == Token::Kind::Name &&
               std::count(operator_words.begin(), operator_words.end(), peek().text) == 0;
    }

    const Token& name(std::string_view expected) {
        if (!at_name()) fail(expected);
        return take();
    }

    static Expression call(Token symbol, std::string_view function, std::vector<Expression> operands) {
        symbol.text = function;
        return node(Expression::Kind::Call, symbol, std::move(operands));
    }

    Assignment assignment() {
        const Token& target = name("a statement, such as v = 0*mV");
        if (accept("=")) return {target, expression()};
        for (const std::string_view symbol : {"+=", "-=", "*=", "/=", "//=", "%=", "**="}) {
            if (!at(symbol)) continue;
            const Token& sign = take();
            return {target, call(sign, symbol == "**=" ? "^" : symbol.substr(0, symbol.size() - 1),
                                 list(node(Expression::Kind::Name, target, {}), expression()))};
        }
        fail("'=', '+=' or the like");
    }

    Equation equation() {
        Equation result{.name = name("an equation, such as dv/dt = -v/(10*ms) : volt")};
        if (result.name.text.size() > 1 && result.name.text[0] == 'd' && accept("/")) {
            expect("dt");
            expect("=");
            result.kind = Equation::Kind::Differential;
            result.name.text.erase(0, 1);
        } else if (accept("=")) {
            result.kind = Equation::Kind::Subexpression;
        }
        if (result.kind != Equation::Kind::Parameter) result.value = expression();
        if (!accept(":")) fail("':' and the variable's unit (1 if it has none)");
        if (is_done()) fail("a unit (1 if it has none)");
        reads_unit_ = true;
        result.unit = expression(Product);
        reads_unit_ = false;
        if (!accept("(")) return result;
        do {
            result.flags.push_back(flag());
        } while (accept(","));
        expect(")");
        return result;
    }

    /// Words, with blanks or hyphens between.
    Token flag() {
        Token whole = name("a flag, such as 'unless refractory'");
        while (at("-") || at_name()) {
            whole.text += accept("-") ? "-" : " ";
            whole.text += name("the rest of the flag").text;
        }
        return whole;
    }

    bool at_unit_after_number() const {
        return last_taken().kind == Token::Kind::Number && at_name() && !peek().starts_line;
    }

    Precedence next_precedence() const {
        if (at_unit_after_number()) return Product;
        const auto* found = std::find_if(operators.begin(), operators.end(), [&](auto& o) { return at(o.first); });
        return found == operators.end() ? None : found->second;
    }

    Expression expression(int least = Or) {
        descend(peek().place);
        Expression left = operand();
        for (Precedence found = next_precedence(); found >= least; found = next_precedence()) {
            const bool is_implied = at_unit_after_number();
            const Token& symbol = is_implied ? peek() : take();
            // Only powers group from the right.
            Expression right = expression(std::min<int>(found + 1, Power));
            left = call(symbol, is_implied ? "*" : symbol.text, list(std::move(left), std::move(right)));
            if (found == Comparison && next_precedence() == Comparison) fail("'and' between two comparisons");
        }
        ascend();
        return left;
    }

    Expression operand() {
        const Token& token = peek();
        if (token.kind == Token::Kind::Number) return node(Expression::Kind::Number, take(), {});
        if (accept("+")) return expression(Power);
        if (accept("-")) return call(token, "unary -", list(expression(Power)));
        if (accept("not")) return call(token, "not", list(expression(Not)));
        if (accept("(")) {
            Expression inner = expression();
            expect(")");
            return inner;
        }
        name("a value");
        // After a unit, brackets hold flags.
        if (reads_unit_ || !accept("(")) return node(Expression::Kind::Name, token, {});
        std::vector<Expression> arguments;
        while (!accept(")")) {
            if (!arguments.empty() && !accept(",")) fail("',' or ')'");
            arguments.push_back(argument());
        }
        return node(Expression::Kind::Call, token, std::move(arguments));
    }

    Expression argument() {
        if (!at_name() || peek(1).text != "=") return expression();
        const Token& keyword = take();
        take();
        return node(Expression::Kind::Keyword, keyword, list(expression()));
    }

    bool reads_unit_ = false;
};

}  // namespace

Expression parse_formula(std::string_view source) {
    return EquationParser(source).whole_formula();
}

std::vector<Assignment> parse_assignments(std::string_view source) {
    return EquationParser(source).assignments();
}

std::vector<Equation> parse_equations(std::string_view source) {
    return EquationParser(source).equations();
}

Generator parse_generator(std::string_view source) {
    return EquationParser(source).generator();
}

}  // namespace concord::language
