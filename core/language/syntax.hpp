// The syntax tree.
#pragma once

#include <optional>
#include <set>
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
        // Only in array expressions:
        Text,
        Tuple,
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
        Assign,  ///< operands: the value
        For,     ///< operands: first, last; `name` is the counter
    };
    Kind kind = Kind::Assign;
    Place place;
    std::string name;
    std::vector<Expression> operands;
    std::vector<Statement> body;
};

/// Adds the name of every variable that the statements assign to, inside loops too.
inline void collect_assigned(const std::vector<Statement>& statements, std::set<std::string>& names) {
    for (const Statement& statement : statements) {
        if (statement.kind == Statement::Kind::Assign) names.insert(statement.name);
        collect_assigned(statement.body, names);
    }
}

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
