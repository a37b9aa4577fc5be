#include "core/study/document/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/study/document/document.hpp"

namespace concord::study {
namespace {

constexpr int key_depth_limit = 100;
constexpr std::size_t name_length_limit = 100;

/// The TOML library limits nested values, but not dotted keys.
void check_key_depth(std::string_view text, const std::string& file) {
    int line = 1;
    int dots = 0;
    char previous = '\n';
    for (const char c : text) {
        dots += c == '.' && previous != '.' ? 1 : 0;
        if ((c == '=' || c == ']') && dots > key_depth_limit) {
            throw InputError({file, line}, fmt::format("a key is nested more than {} deep", key_depth_limit));
        }
        if (c == '\n' || c == ',' || c == '=') dots = 0;
        line += c == '\n' ? 1 : 0;
        previous = c;
    }
}

/// The parser's words do not say what a word processor, or a habit, has done to the line.
std::string hint_for(std::string_view text, std::size_t line_number) {
    const std::vector<std::string_view> lines = split(text, "\n");
    const std::string_view line = line_number >= 1 && line_number <= lines.size() ? lines[line_number - 1] : "";
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    if (has("“") || has("”") || has("„") || has("‘") || has("’")) return R"(. Write straight quotes, as in "sphere")";
    if (has("\u00A0")) return ". The line has a no-break space; type a plain one";
    if (has("\\") && has("\"")) return ". In a path, write / in place of \\";
    for (std::size_t k = 1; k + 1 < line.size(); ++k) {
        if (line[k] == ',' && is_digit(line[k - 1]) && is_digit(line[k + 1]) && !has("["))
            return ". A study's numbers have a decimal point, not a comma";
    }
    return "";
}

toml::table override_value(const std::string& assignment, std::string_view value) {
    try {
        return parse_toml("value = " + std::string(value), "--set");
    } catch (const InputError& error) {
        // A shell eats the quotes of --set model="sphere".
        if (!value.empty() && is_letter(value[0])) return toml::table{{"value", value}};
        throw InputError(fmt::format("--set {}: the value is not TOML: {}", excerpt(assignment), error.cause()));
    }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file) {
    check_key_depth(text, file);
    try {
        return toml::parse(text, file);
    } catch (const toml::parse_error& error) {
        const toml::source_position at = error.source().begin;
        throw InputError({file, static_cast<int>(at.line), static_cast<int>(at.column)},
                         std::string(error.description()) + hint_for(text, at.line));
    }
}

void apply_override(toml::table& document, const std::string& assignment) {
    const auto equals = assignment.find('=');
    const FieldPath path = equals == std::string::npos ? FieldPath{} : path_of_keys(assignment.substr(0, equals));
    if (path.empty())
        throw InputError(
            fmt::format("--set {}: expected PATH=VALUE, as in datasets.a.parameters.radius=40", excerpt(assignment)));
    toml::table* table = &document;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
        const toml::node* existing = table->get(path[i]);
        if (existing == nullptr || !existing->is_table()) {
            toml::table replacement;
            // So that radius.fit=true keeps a plain `radius = 50`.
            if (existing != nullptr && existing->is_number()) replacement.insert("value", *existing);
            table->insert_or_assign(path[i], std::move(replacement));
        }
        table = table->get(path[i])->as_table();
    }
    table->insert_or_assign(
        path.back(), *override_value(assignment, trim(std::string_view(assignment).substr(equals + 1))).get("value"));
}

Place Field::place() const {
    const toml::source_region& source = node_->source();
    if (!source.path || *source.path != *file_) return {*file_ + " (with --set)"};
    return {*file_, path_.empty() ? 0 : static_cast<int>(source.begin.line)};
}

Place Field::place_of_text() const {
    Place at = place();
    if (at.line == 0 || !is_text()) return at;
    // TOML drops a line end that follows the opening quotes, so the count goes back from the closing ones.
    const std::string& value = node_->as_string()->get();
    at.line =
        std::max(at.line, static_cast<int>(node_->source().end.line - std::count(value.begin(), value.end(), '\n')));
    return at;
}

void Field::fail(const std::string& cause) const {
    std::vector<std::string> keys(path_.size());
    std::transform(path_.begin(), path_.end(), keys.begin(), excerpt);
    throw FieldError(place(), path_, path_.empty() ? cause : join(keys, ".") + ": " + cause);
}

double Field::number(bool may_be_infinite) const {
    if (!node_->is_number()) fail(is_text() ? "expected a number, without quotes" : "expected a number");
    const double value =
        node_->is_integer() ? static_cast<double>(node_->as_integer()->get()) : node_->as_floating_point()->get();
    if (std::isnan(value) || (std::isinf(value) && !may_be_infinite))
        fail(fmt::format("expected a finite number, not {}", value));
    return value;
}

double Field::number_from(double min, double max) const {
    const double value = number();
    if (value < min) fail(fmt::format("{} is out of range; the least allowed is {}", value, min));
    if (value > max) fail(fmt::format("{} is out of range; the most allowed is {}", value, max));
    return value;
}

long Field::whole_number(long min, long max) const {
    const double value = number_from(static_cast<double>(min), static_cast<double>(max));
    if (value != std::floor(value)) fail(fmt::format("expected a whole number, not {}", value));
    return static_cast<long>(value);
}

std::vector<double> Field::numbers() const {
    if (!node_->is_array()) fail("expected a list of numbers, such as [0.01, 0.1]");
    std::vector<double> values;
    Field item = *this;
    for (const toml::node& element : *node_->as_array()) {
        item.node_ = &element;
        values.push_back(item.number());
    }
    return values;
}

bool Field::flag() const {
    if (!node_->is_boolean()) fail("expected true or false");
    return node_->as_boolean()->get();
}

std::string Field::text() const {
    if (!is_text()) fail("expected a text in quotes");
    return node_->as_string()->get();
}

std::size_t Field::choice(std::string_view what, const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), text());
    if (found == choices.end()) fail(unknown_name(what, text(), choices));
    return found - choices.begin();
}

const toml::table& Field::table() const {
    if (!is_table()) fail("expected a table");
    return *node_->as_table();
}

std::vector<Field> Field::items(std::string_view example, std::size_t limit) const {
    if (!is_list()) fail(fmt::format("expected a list, such as {}", example));
    const toml::array& list = *node_->as_array();
    if (list.size() > limit) fail(fmt::format("{} are too many; the limit is {}", list.size(), limit));
    std::vector<Field> fields(list.size(), *this);
    for (std::size_t k = 0; k < list.size(); ++k) fields[k].node_ = &list[k];
    return fields;
}

std::vector<Field> Field::members() const {
    std::vector<const toml::key*> keys;
    for (const auto& member : table()) keys.push_back(&member.first);
    const auto rank = [](const toml::key* key) {
        return std::pair{key->source().begin.line == 0, key->source().begin};
    };
    std::stable_sort(keys.begin(), keys.end(),
                     [&](const toml::key* a, const toml::key* b) { return rank(a) < rank(b); });
    std::vector<Field> fields;
    fields.reserve(keys.size());
    for (const toml::key* key : keys) fields.push_back(require(std::string(key->str())));
    return fields;
}

std::optional<Field> Field::find(const std::string& key) const {
    const toml::node* member = table().get(key);
    if (member == nullptr) return std::nullopt;
    FieldPath path = path_;
    path.push_back(key);
    return Field(*member, *file_, std::move(path));
}

Field Field::require(const std::string& key) const {
    std::optional<Field> member = find(key);
    if (!member) fail(fmt::format("'{}' is missing; add it", key));
    return std::move(*member);
}

void Field::allow_only(const std::vector<std::string>& keys, std::string_view what) const {
    for (const Field& member : members()) {
        if (std::find(keys.begin(), keys.end(), member.key()) == keys.end())
            member.fail(unknown_name(what, member.key(), keys));
    }
}

void check_result_name(const Field& table, std::string_view what) {
    const std::string& name = table.key();
    const bool has_control =
        std::any_of(name.begin(), name.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; });
    if (name.empty() || name.size() > name_length_limit || name.starts_with('.') || has_control ||
        name.find_first_of(R"(/\:*?"<>|)") != std::string::npos) {
        table.fail(fmt::format(
            R"(a {}'s name also names its result, so it needs 1 to {} characters, none of / \ : * ? " < > |, and no dot first)",
            what, name_length_limit));
    }
}

}  // namespace concord::study
