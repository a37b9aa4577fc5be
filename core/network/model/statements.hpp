// From statements, which run one after another, to writes that all read the state before them.
#pragma once

#include "core/network/model/translator.hpp"

namespace concord::network {

struct StatementRules {
    /// A reset ignores `unless refractory`.
    bool is_reset = false;
    bool may_write_shared = false;
};

/// The writes of `earlier` and then of the statements in `code`, as one.
Writes read_statements(const Globals& globals, const Names& names, const FieldValue& code, const std::string& stream,
                       StatementRules rules = {}, Writes earlier = {});

/// What a variable of this type holds when it is given the value.
Expr stored_as(Variable::Type type, const Typed& typed);

/// Each variable's node, and its value after the writes.
Replacements after(const Model& model, const Writes& writes);

Writes replaced(Writes writes, const Replacements& replacements);

}  // namespace concord::network
