// Checks names, argument counts and kinds of values, so that lowering cannot fail.
#pragma once

#include <map>
#include <set>
#include <span>

#include "core/language/functions.hpp"
#include "core/language/syntax.hpp"

namespace concord::language {

struct Variable {
    ValueKind kind = ValueKind::Number;
    bool assignable = false;
    /// The inputs that its value depends on.
    std::set<std::string> inputs;
};
using Variables = std::map<std::string, Variable>;

/// Checks statements that may read `inputs` and call `functions`, and returns the variables after the last.
/// A function may call only those before it, so nothing recurses.
Variables check(std::span<const Function> functions, std::span<const Statement> statements,
                const std::vector<std::string>& inputs);

/// Checks an expression that gives a number, and returns the inputs that it reads.
std::set<std::string> check(const Expression& expression, const std::vector<std::string>& inputs);

}  // namespace concord::language
