// The plain numbers of an expression. As in NumPy, they take the type of the array beside them.
#pragma once

#include <optional>

#include "core/arrays/array.hpp"
#include "core/language/syntax.hpp"

namespace concord::arrays {

struct Number {
    double real = 0;
    /// It was written without a point or an exponent.
    bool is_whole = false;
    /// Missing for a whole number beyond 64 bits too.
    std::optional<std::int64_t> whole;

    /// An array with no axes. Throws InputError when the type cannot hold it.
    Array as_array(Type type, const Place& place) const;
};

/// Add, Subtract, Multiply or Divide, if the node is one.
std::optional<kernel::Op> arithmetic_of(const language::Expression& node);

/// Nothing unless the expression is made of numbers alone.
std::optional<Number> number_of(const language::Expression& expression);

/// Throws InputError, with `role` as its subject, unless the expression is a whole number. One beyond 2^62 counts as
/// that.
Index whole_number_of(const language::Expression& expression, std::string_view role);

bool is_none(const language::Expression& expression);
/// In square brackets or round ones.
bool is_list(const language::Expression& expression);

}  // namespace concord::arrays
