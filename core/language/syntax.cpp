#include "core/language/syntax.hpp"

#include <algorithm>

namespace concord::language {
namespace {

/// What some statements read.
struct Reads {
    void add(const Expression& expression) {
        if (expression.kind == Expression::Kind::Name) variables.insert(expression.name);
        if (expression.kind == Expression::Kind::Repeat) repeated.insert(expression.name);
        for (const Expression& operand : expression.operands) add(operand);
    }

    void add(const Statement& statement) {
        for (const Expression& operand : statement.operands) add(operand);
        for (const Statement& inner : statement.body) add(inner);
        for (const Statement& inner : statement.otherwise) add(inner);
    }

    bool may_include(const std::string& name) const {
        return variables.contains(name) ||
               std::ranges::any_of(repeated, [&](const std::string& stem) { return name.starts_with(stem); });
    }

    std::set<std::string> variables;
    std::set<std::string> repeated;
};

}  // namespace

std::vector<Statement> statements_behind(std::set<std::string> needed, std::span<const Statement> statements) {
    Reads reads{std::move(needed), {}};
    std::vector<Statement> kept;
    for (std::size_t s = statements.size(); s-- > 0;) {
        std::set<std::string> assigned = assigned_by(statements[s]);
        if (std::ranges::none_of(assigned, [&](const std::string& name) { return reads.may_include(name); })) continue;
        // A block that does not run leaves its variables as they were.
        reads.variables.merge(assigned);
        reads.add(statements[s]);
        kept.push_back(statements[s]);
    }
    std::ranges::reverse(kept);
    return kept;
}

}  // namespace concord::language
