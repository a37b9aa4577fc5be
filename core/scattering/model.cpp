#include "core/scattering/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/text.hpp"
#include "core/kernel/lower.hpp"
#include "core/language/checker.hpp"
#include "core/language/parser.hpp"

namespace concord::scattering {
namespace {

using language::Declaration;
using language::Token;

constexpr int format_version = 1;
constexpr std::array coordinate_names = {"q", "qa", "qb", "qc", "qab"};

/// Not a name that a file can spell, so it clashes with none.
std::string radius_variable(std::size_t mode) {
    return fmt::format("effective radius {}", mode);
}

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

Parameter read_parameter(const Declaration& declaration) {
    const Place& place = declaration.subject.place;
    if (!declaration.value || declaration.value->kind != language::Expression::Kind::Number) {
        throw InputError(place, "a parameter needs a number as its default, as in 'parameter radius = 50'");
    }
    Parameter parameter{.name = expect(Token::Kind::Name, declaration.subject).text,
                        .default_value = declaration.value->number};
    for (const auto& [key, value] : declaration.attributes) {
        if (key.text == "unit" || key.text == "about") {
            (key.text == "unit" ? parameter.unit : parameter.about) = expect(Token::Kind::Text, value).text;
        } else if (key.text == "min" || key.text == "max") {
            (key.text == "min" ? parameter.min : parameter.max) = expect(Token::Kind::Number, value).number;
        } else if (key.text == "role") {
            parameter.role = choose<Role>(
                "role", value, {{"size", Role::Size}, {"sld", Role::Sld}, {"orientation", Role::Orientation}});
        } else {
            throw InputError(key.place, unknown_name("attribute", key.text, {"unit", "about", "min", "max", "role"}));
        }
    }
    if (parameter.default_value < parameter.min || parameter.default_value > parameter.max) {
        throw InputError(place, fmt::format("the default of '{}' is outside its limits", parameter.name));
    }
    return parameter;
}

void add_parameter(Model& model, const Declaration& declaration) {
    const Parameter parameter = read_parameter(declaration);
    const std::string& name = parameter.name;
    const bool is_taken = model.find(name) >= 0 ||
                          std::count(coordinate_names.begin(), coordinate_names.end(), name) > 0 || name == "pi" ||
                          name == "scale" || name == "background" || name == "radius_effective_mode" ||
                          name == "structure_factor_mode" || name.ends_with("_pd") ||
                          name.find("_pd_") != std::string::npos || name.find('.') != std::string::npos;
    if (is_taken)
        throw InputError(declaration.subject.place,
                         fmt::format("the name '{}' is taken or reserved; choose another", name));
    model.parameters.push_back(parameter);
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
    if (keyword.text == "effective_radius") {
        if (!declaration.value) throw InputError(subject.place, "expected '=' and a formula after the mode's name");
        model.radius_modes.push_back(expect(Token::Kind::Text, subject).text);
        model.statements.push_back({.place = keyword.place,
                                    .name = radius_variable(model.radius_modes.size()),
                                    .operands = {*declaration.value}});
    } else if (keyword.text == "symmetry") {
        model.symmetry = choose<Symmetry>(
            "symmetry", subject,
            {{"axial", Symmetry::Axial}, {"orthorhombic", Symmetry::Orthorhombic}, {"none", Symmetry::None}});
    } else if (texts.contains(keyword.text)) {
        *texts.at(keyword.text) = expect(Token::Kind::Text, subject).text;
    } else if (keyword.text != "format") {
        throw InputError(keyword.place,
                         unknown_name("declaration", keyword.text,
                                      {"format", "title", "category", "description", "formula", "reference", "symmetry",
                                       "parameter", "effective_radius", "known"}));
    }
    if (!declaration.attributes.empty() || (declaration.value && keyword.text != "effective_radius")) {
        throw InputError(keyword.place, fmt::format("there is more here than '{}' takes", keyword.text));
    }
}

void check_format(const language::Script& script, const std::string& file) {
    if (script.declarations.empty() || script.declarations[0].keyword.text != "format") {
        throw InputError({file, 1}, "a model file starts with 'format 1'");
    }
    const Token version = expect(Token::Kind::Number, script.declarations[0].subject);
    if (version.number != format_version) {
        throw InputError(version.place, fmt::format("this version of Concord reads format {}, not {}; a newer one may",
                                                    format_version, version.text));
    }
}

std::vector<std::string> coordinates_of(Symmetry symmetry) {
    if (symmetry == Symmetry::Isotropic) return {"q"};
    if (symmetry == Symmetry::Axial) return {"q", "qab", "qc"};
    return {"q", "qa", "qb", "qc"};
}

std::vector<std::string> angles_of(Symmetry symmetry) {
    if (symmetry == Symmetry::Isotropic) return {};
    if (symmetry == Symmetry::Axial) return {"theta", "phi"};
    return {"theta", "phi", "psi"};
}

void check_outputs(const Model& model, const language::Variables& variables, const std::string& file) {
    if (variables.contains("amplitude") == variables.contains("intensity")) {
        throw InputError({file}, "a model defines either 'amplitude' or 'intensity'");
    }
    if (model.is_oriented() && !variables.contains("diameter")) {
        throw InputError({file},
                         "a model with a symmetry defines 'diameter', which sets the order of its orientation average");
    }
    if (variables.contains("material_volume") && !variables.contains("volume")) {
        throw InputError({file}, "a model with a 'material_volume' defines 'volume' too");
    }
    const std::set<std::string> sizes = {"volume", "material_volume", "diameter", "cross_diameter"};
    for (const language::Statement& statement : model.statements) {
        const bool is_size = sizes.contains(statement.name) || statement.name.starts_with("effective radius");
        if (statement.kind != language::Statement::Kind::Assign ||
            (!is_size && statement.name != "amplitude" && statement.name != "intensity"))
            continue;
        const language::Variable& variable = variables.at(statement.name);
        if (variable.kind != language::ValueKind::Number) {
            throw InputError(statement.place, fmt::format("{} must be a number, not a condition", statement.name));
        }
        for (const char* coordinate : coordinate_names) {
            if (is_size && variable.inputs.contains(coordinate)) {
                throw InputError(statement.place, fmt::format("{} cannot depend on {}", statement.name, coordinate));
            }
        }
    }
}

void check_parameters(const Model& model, const language::Variables& variables, const std::string& file) {
    std::vector<std::string> angles;
    for (const Parameter& parameter : model.parameters) {
        if (parameter.role == Role::Orientation) angles.push_back(parameter.name);
        if (parameter.name == "amplitude" || parameter.name == "intensity") {
            throw InputError({file},
                             fmt::format("'{}' is a result, so no parameter may have that name", parameter.name));
        }
    }
    if (angles != angles_of(model.symmetry)) {
        throw InputError({file}, fmt::format("with this symmetry, the parameters of role orientation must be: {}",
                                             model.is_oriented() ? join(angles_of(model.symmetry), ", ") : "none"));
    }
    if (model.is_structure_factor() && (model.find("radius_effective") < 0 || model.find("volfraction") < 0 ||
                                        model.is_oriented() || !variables.contains("intensity"))) {
        throw InputError(
            {file},
            "a structure factor has no symmetry, takes 'radius_effective' and 'volfraction', and defines 'intensity'");
    }
}

}  // namespace

int Model::find(std::string_view parameter) const {
    const auto found =
        std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& p) { return p.name == parameter; });
    return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

Model parse_model(std::string_view source, const std::string& file, std::vector<language::Function> shared) {
    language::Script script = language::parse_script(source, file);
    check_format(script, file);
    Model model{.name = std::filesystem::path(file).stem().string(),
                .functions = std::move(shared),
                .statements = std::move(script.statements)};
    std::move(script.functions.begin(), script.functions.end(), std::back_inserter(model.functions));
    for (const Declaration& declaration : script.declarations) declare(model, declaration);

    std::vector<std::string> inputs = coordinates_of(model.symmetry);
    for (const Parameter& parameter : model.parameters) {
        if (parameter.role != Role::Orientation) inputs.push_back(parameter.name);
    }
    const language::Variables variables = language::check(model.functions, model.statements, inputs);
    check_parameters(model, variables, file);
    check_outputs(model, variables, file);
    check_known_values(model, file);
    model.has_amplitude = variables.contains("amplitude");
    return model;
}

ModelBody lower_model(const Model& model, kernel::Type real, int radius_mode) {
    kernel::Builder builder;
    kernel::Bindings bindings;
    int input = 0;
    for (const Parameter& parameter : model.parameters) bindings[parameter.name] = builder.input(real, input++);
    for (const char* coordinate : coordinate_names) bindings[coordinate] = builder.input(real, input++);
    kernel::lower(builder, real, model.functions, model.statements, bindings);

    // A parameter that happens to bear a result's name, such as `diameter`, serves as that result.
    const auto value = [&](const std::string& name, kernel::Value otherwise = kernel::none) {
        return bindings.contains(name) ? bindings[name].value : otherwise;
    };
    const kernel::Value diameter = model.is_oriented() ? value("diameter") : kernel::none;
    return {.code = builder.kernel(),
            .scattering = value("amplitude", value("intensity")),
            .volume = value("volume"),
            .material_volume = value("material_volume", value("volume")),
            .diameter = diameter,
            .cross_diameter = model.is_oriented() ? value("cross_diameter", diameter) : kernel::none,
            .effective_radius = value(radius_variable(radius_mode))};
}

}  // namespace concord::scattering
