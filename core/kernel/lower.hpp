// Turns checked syntax into IR. Calls are inlined.
#pragma once

#include <map>

#include "core/kernel/builder.hpp"
#include "core/language/syntax.hpp"

namespace concord::kernel {

/// The most turns of a loop or sum. One that asks for more gives NaN, never a part of its result.
constexpr int turn_limit = 100'000;

using Bindings = std::map<std::string, Term>;

/// Runs the statements on `bindings`, which then hold the variables' last values too.
void lower(Builder& builder, Type real, std::span<const language::Function> defined,
           std::span<const language::Statement> statements, Bindings& bindings);

/// About how many turns the statements' innermost loops take in all, worked out without running any loop.
Term estimate_turns(Builder& builder, Type real, std::span<const language::Function> defined,
                    std::span<const language::Statement> statements, Bindings bindings);

Term lower(Builder& builder, Type real, const language::Expression& expression, const Bindings& bindings);

}  // namespace concord::kernel
