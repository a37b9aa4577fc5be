#include "core/scattering/models/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/scattering/models/model_body.hpp"

namespace concord::scattering {
namespace {

using language::Declaration;
using language::Token;

constexpr int format_version = 1;
constexpr int repeat_limit = 100;
constexpr std::size_t parameter_limit = 1000;

template <typename Value>
Value choose(std::string_view what, const Token& token, const std::vector<std::pair<std::string, Value>>& choices) {
    std::vector<std::string> names;
    for (const auto& [name, value] : choices) {
        if (name == token.text) return value;
        names.push_back(name);
    }
    throw InputError(token.place, unknown_name(what, token.text, names));
}

Token expect(Token::Kind kind, const Token& token) {
    if (token.kind == kind) return token;
    throw InputError(token.place, kind == Token::Kind::Text
                                      ? "expected a text in double quotes"
                                      : (kind == Token::Kind::Name ? "expected a name" : "expected a number"));
}

void read_attribute(Parameter& parameter, const Declaration::Attribute& attribute) {
    const auto& [key, value] = attribute;
    if (key.text == "unit" || key.text == "about") {
        (key.text == "unit" ? parameter.unit : parameter.about) = expect(Token::Kind::Text, value).text;
    } else if (key.text == "min" || key.text == "max") {
        (key.text == "min" ? parameter.min : parameter.max) = expect(Token::Kind::Number, value).number;
    } else if (key.text == "low" || key.text == "high") {
        parameter.typical = parameter.typical.value_or(std::array<double, 2>{NAN, NAN});
        parameter.typical->at(key.text == "low" ? 0 : 1) = expect(Token::Kind::Number, value).number;
    } else if (key.text == "choice") {
        parameter.choices.push_back(expect(Token::Kind::Text, value).text);
    } else if (key.text == "role") {
        parameter.role =
            choose<Role>("role", value, {{"size", Role::Size}, {"sld", Role::Sld}, {"orientation", Role::Orientation}});
    } else if (key.text != "count") {
        throw InputError(key.place,
                         unknown_name("attribute", key.text,
                                      {"unit", "about", "min", "max", "role", "low", "high", "choice", "count"}));
    }
}

void make_whole(Parameter& parameter, const Place& place) {
    parameter.is_whole = true;
    if (parameter.role != Role::Plain || parameter.default_value != std::floor(parameter.default_value))
        throw InputError(place, fmt::format("'{}' counts, so it has no role, and a whole default", parameter.name));
}

Parameter read_parameter(const Declaration& declaration) {
    const Place& place = declaration.subject.place;
    if (!declaration.value || declaration.value->kind != language::Expression::Kind::Number) {
        throw InputError(place, "a parameter needs a number as its default, as in 'parameter radius = 50'");
    }
    Parameter parameter{.name = expect(Token::Kind::Name, declaration.subject).text,
                        .default_value = declaration.value->number};
    for (const Declaration::Attribute& attribute : declaration.attributes) read_attribute(parameter, attribute);
    if (!parameter.choices.empty()) {
        make_whole(parameter, place);
        parameter.min = 0;
        parameter.max = static_cast<double>(parameter.choices.size() - 1);
    }
    if (parameter.default_value < parameter.min || parameter.default_value > parameter.max) {
        throw InputError(place, fmt::format("the default of '{}' is outside its limits", parameter.name));
    }
    const auto [low, high] = parameter.typical.value_or(std::array{parameter.min, parameter.max});
    if (const bool is_ordered = parameter.min <= low && low <= high && high <= parameter.max; !is_ordered)
        throw InputError(place, "give both 'low' and 'high', with min ≤ low ≤ high ≤ max");
    return parameter;
}

void add_one(Model& model, const Parameter& parameter, const Place& place) {
    const std::set<std::string> reserved{
        "q", "qa", "qb", "qc", "qab", "pi", "scale", "background", "radius_effective_mode", "structure_factor_mode"};
    const std::string& name = parameter.name;
    if (model.find(name) >= 0 || reserved.contains(name) || name.ends_with("_pd") ||
        name.find("_pd_") != std::string::npos || name.find('.') != std::string::npos)
        throw InputError(place, fmt::format("the name '{}' is taken or reserved; choose another", name));
    model.parameters.push_back(parameter);
}

/// How many there can be: a number, or the `max` of an earlier parameter, which then becomes a count.
int read_count(Model& model, const Token& count, Parameter& repeated) {
    double most = count.number;
    if (const int p = model.find(count.text); count.kind == Token::Kind::Name && p >= 0) {
        Parameter& counter = model.parameters[p];
        make_whole(counter, count.place);
        counter.min = std::max(counter.min, 0.0);
        most = counter.default_value < 0 ? 0 : counter.max;
        repeated.counted_by = counter.name;
    }
    if (most < 1 || most > repeat_limit || most != std::floor(most) || model.parameters.size() > parameter_limit) {
        throw InputError(count.place,
                         fmt::format("a count is a whole number from 1 to {}, or an earlier parameter whose max is "
                                     "one; repeats stop at {} parameters",
                                     repeat_limit, parameter_limit));
    }
    return static_cast<int>(most);
}

void add_parameter(Model& model, const Declaration& declaration) {
    Parameter parameter = read_parameter(declaration);
    const auto count = std::find_if(declaration.attributes.begin(), declaration.attributes.end(),
                                    [](const auto& attribute) { return attribute.name.text == "count"; });
    if (count == declaration.attributes.end()) return add_one(model, parameter, declaration.subject.place);
    const int repeats = read_count(model, count->value, parameter);
    for (int number = 1; number <= repeats; ++number) {
        Parameter one = parameter;
        one.name = language::repeat_name(parameter.name, number);
        one.about = fmt::format("{} {}", parameter.about, number);
        one.repeat = number;
        add_one(model, one, declaration.subject.place);
    }
}

/// False for a declaration of a kind that has no formula.
bool declare_formula(Model& model, const Declaration& declaration) {
    const std::string& keyword = declaration.keyword.text;
    const Token& subject = declaration.subject;
    std::string variable;
    if (keyword == "effective_radius") {
        model.radius_modes.push_back(expect(Token::Kind::Text, subject).text);
        variable = radius_variable(model.radius_modes.size());
    } else if (keyword == "require" || keyword == "warning") {
        variable = rule_variable(model.rules.size());
        model.rules.push_back({.text = expect(Token::Kind::Text, subject).text, .is_warning = keyword != "require"});
    } else if (keyword == "average") {
        const bool is_intensity = choose<bool>("average", subject, {{"intensity", true}, {"amplitude", false}});
        (is_intensity ? model.has_own_average : model.has_powder_amplitude) = true;
        variable = is_intensity ? average_variable : powder_variable;
    } else {
        return false;
    }
    if (!declaration.value) throw InputError(subject.place, "expected '=' and a formula after this");
    model.statements.push_back(
        {.place = declaration.keyword.place, .name = variable, .operands = {*declaration.value}});
    return true;
}

void declare(Model& model, const Declaration& declaration) {
    const Token& keyword = declaration.keyword;
    const Token& subject = declaration.subject;
    const std::map<std::string, std::string*> texts = {{"title", &model.title},
                                                       {"category", &model.category},
                                                       {"description", &model.description},
                                                       {"formula", &model.formula},
                                                       {"reference", &model.reference}};
    if (keyword.text == "parameter") return add_parameter(model, declaration);
    if (keyword.text.starts_with("known")) return declare_known(model.known, declaration);
    const bool has_formula = declare_formula(model, declaration);
    if (keyword.text == "symmetry") {
        model.symmetry = choose<Symmetry>("symmetry", subject,
                                          {{"axial", Symmetry::Axial},
                                           {"orthorhombic", Symmetry::Orthorhombic},
                                           {"none", Symmetry::None},
                                           {"detector", Symmetry::Detector}});
    } else if (texts.contains(keyword.text)) {
        *texts.at(keyword.text) = expect(Token::Kind::Text, subject).text;
    } else if (keyword.text != "format" && !has_formula) {
        throw InputError(keyword.place,
                         unknown_name("declaration", keyword.text,
                                      {"format", "title", "category", "description", "formula", "reference", "symmetry",
                                       "parameter", "effective_radius", "require", "average", "warning", "known"}));
    }
    if (!declaration.attributes.empty() || (declaration.value && !has_formula)) {
        throw InputError(keyword.place, fmt::format("there is more here than '{}' takes", keyword.text));
    }
}

}  // namespace

void check_format(std::string_view source, const std::string& file) {
    int number = 0;
    for (const std::string_view line : split(source, "\n")) {
        ++number;
        const std::string_view words = trim(line.substr(0, line.find('#')));
        if (words.empty()) continue;
        if (!words.starts_with("format") || words.size() < 8 || !trim(words.substr(6, 1)).empty()) break;
        const std::string_view version = trim(split(words.substr(6), "\r")[0]);
        if (version == std::to_string(format_version)) return;
        throw other_format({file, number}, "model file", version, format_version);
    }
    throw InputError({file, 1}, "a model file starts with 'format 1'");
}

void read_declarations(Model& model, const std::vector<Declaration>& declarations) {
    for (const Declaration& declaration : declarations) declare(model, declaration);
}

}  // namespace concord::scattering
