// The syntax tree.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/language/lexer.hpp"

namespace concord::language {

struct Expression {
    enum class Kind {
        Number,
        Name,
        Call,      ///< a function or an operator; `name` says which
        Sum,       ///< operands: first, last, term; `name` is the counter
        Integral,  ///< operands: from, to, integrand, phase; `name` is the variable
        Repeat,    ///< of the variables `name`1, `name`2, …; operands: its number
        Tuple,     ///< in a script, only what a function returns
        // Only in array expressions:
        Text,
        List,
        Keyword,    ///< an argument called `name`; operands: its value
        Subscript,  ///< operands: the array, and its index, which is a Tuple if there are commas
        Slice,      ///< operands: start, stop, step; one that is left out is the Name `None`
        Ellipsis,
    };
    Kind kind = Kind::Number;
    Place place;
    std::string name;
    double number = 0;
    std::vector<Expression> operands;
    int depth = 1;
};

struct Statement {
    enum class Kind {
        Assign,     ///< operands: the value
        For,        ///< operands: first, last; `name` is the counter
        Integrate,  ///< operands: from, to, phase; `name` is the variable, and `more_names` has its weight
        If,         ///< operands: the condition
    };

    Kind kind = Kind::Assign;
    Place place;
    std::string name;
    std::vector<Expression> operands;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
    /// Of an Assign, those that take a function's results after the first.
    std::vector<std::string> more_names;
};

/// The names that an expression reads, without those of its functions.
inline std::set<std::string> names_in(const Expression& expression) {
    std::set<std::string> names;
    if (expression.kind == Expression::Kind::Name) names.insert(expression.name);
    for (const Expression& operand : expression.operands) names.merge(names_in(operand));
    return names;
}

/// The variables that a statement assigns to, inside its blocks too.
inline std::set<std::string> assigned_by(const Statement& statement) {
    std::set<std::string> names;
    if (statement.kind == Statement::Kind::Assign) {
        names = {statement.more_names.begin(), statement.more_names.end()};
        names.insert(statement.name);
    }
    for (const auto* block : {&statement.body, &statement.otherwise}) {
        for (const Statement& inner : *block) names.merge(assigned_by(inner));
    }
    return names;
}

/// The name of one of a repeated variable, counted from 1.
inline std::string repeat_name(const std::string& name, std::size_t number) {
    return name + std::to_string(number);
}

/// In their order, the statements on which any of these variables depends.
std::vector<Statement> statements_behind(std::set<std::string> needed, std::span<const Statement> statements);

struct Function {
    Place place;
    std::string name;
    std::vector<std::string> arguments;
    std::vector<Statement> body;
    Expression result;
};

/// `keyword subject [= value] {, name literal}`. Each kind of file gives the keywords their meaning.
struct Declaration {
    struct Attribute {
        Token name;
        Token value;
    };
    Token keyword;
    Token subject;
    std::optional<Expression> value;
    std::vector<Attribute> attributes;
};

struct Script {
    std::vector<Declaration> declarations;
    std::vector<Function> functions;
    std::vector<Statement> statements;
};

}  // namespace concord::language
