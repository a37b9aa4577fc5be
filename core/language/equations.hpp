// The text of networks, as Brian 2 writes it: Python's arithmetic, statements, and equations with units and flags.
// Mistakes are InputErrors with a line and a column.
#pragma once

#include "core/language/syntax.hpp"

namespace concord::language {

/// `v += w` is read as `v = v + w`.
struct Assignment {
    Token name;
    Expression value;
};

struct Equation {
    enum class Kind { Differential, Subexpression, Parameter };
    Kind kind = Kind::Parameter;
    Token name;
    Expression value;
    Expression unit;
    std::vector<Token> flags;
};

/// `element [for counter in range] [if condition]`
struct Generator {
    Expression element;
    Token counter;
    /// A call, whose named arguments are Keywords.
    std::optional<Expression> range;
    std::optional<Expression> condition;
};

/// A number followed by a name is their product, so "20 ms" is "20*ms".
Expression parse_formula(std::string_view source);
/// On lines of their own, or with semicolons between.
std::vector<Assignment> parse_assignments(std::string_view source);
std::vector<Equation> parse_equations(std::string_view source);
Generator parse_generator(std::string_view source);

}  // namespace concord::language
