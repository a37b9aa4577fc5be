// The one table of operators and functions, for models, constraints, equations and array expressions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/language/syntax.hpp"

namespace concord::language {

enum class ValueKind { Number, Condition };

/// Where a function may be called.
enum Dialect : unsigned { InModels = 1, InEquations = 2, InArrays = 4 };

/// What equations ask of the arguments' units, and the unit of the result.
enum class Units {
    None,      ///< none has a unit
    Same,      ///< all have one unit, and so has the result
    Compared,  ///< all have one unit, and the result has none
    Dropped,   ///< any, and the result has none
    Product,
    Quotient,
    Root,
    Power,
    Times,  ///< all are times, and the result has no unit
};

/// When the result is a whole number.
enum class Whole { Never, Always, LikeArguments };

struct Builtin {
    std::string_view name;
    unsigned dialects;
    int arity = 1;
    /// Of x, y and z, in the language of models. Empty for an operation of the IR, and for an array's functions.
    std::string_view definition;
    Units units = Units::None;
    Whole whole = Whole::Never;
    ValueKind takes = ValueKind::Number;
    ValueKind gives = ValueKind::Number;
};

std::span<const Builtin> builtins();
/// Null if there is none.
const Builtin* find_builtin(std::string_view name, Dialect dialect);
/// Without the operators.
std::vector<std::string> function_names(Dialect dialect);

/// Calls `primitive` for each operation of the IR that the function is made of, and `constant` for each number.
template <typename Value, typename Primitive, typename Constant>
Value expand(const Builtin& function, const std::vector<Value>& arguments, const Primitive& primitive,
             const Constant& constant);

/// The parsed definition of a function of the table.
const Expression& definition_of(const Builtin& function);

template <typename Value, typename Primitive, typename Constant>
Value expand(const Expression& node, const std::vector<Value>& arguments, const Primitive& primitive,
             const Constant& constant) {
    if (node.kind == Expression::Kind::Number) return constant(node.number);
    if (node.kind == Expression::Kind::Name) return arguments.at(node.name[0] - 'x');
    std::vector<Value> operands;
    operands.reserve(node.operands.size());
    for (const Expression& operand : node.operands) operands.push_back(expand(operand, arguments, primitive, constant));
    const Builtin* called = find_builtin(node.name, static_cast<Dialect>(InModels | InEquations));
    return called == nullptr ? primitive(node.name, operands) : expand(*called, operands, primitive, constant);
}

template <typename Value, typename Primitive, typename Constant>
Value expand(const Builtin& function, const std::vector<Value>& arguments, const Primitive& primitive,
             const Constant& constant) {
    if (function.definition.empty()) return primitive(function.name, arguments);
    return expand(definition_of(function), arguments, primitive, constant);
}

}  // namespace concord::language
