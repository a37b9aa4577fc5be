#include "core/scattering/models/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/text.hpp"
#include "core/device/reference/reference_device.hpp"
#include "core/language/checker.hpp"
#include "core/language/parser.hpp"
#include "core/scattering/models/declarations.hpp"
#include "core/scattering/models/model_body.hpp"

namespace concord::scattering {
namespace {

using language::ValueKind;

void note_calls(const language::Expression& expression, std::set<std::string>& names) {
    if (expression.kind == language::Expression::Kind::Call) names.insert(expression.name);
    for (const language::Expression& operand : expression.operands) note_calls(operand, names);
}

void note_calls(const std::vector<language::Statement>& statements, std::set<std::string>& names) {
    for (const language::Statement& statement : statements) {
        for (const language::Expression& operand : statement.operands) note_calls(operand, names);
        note_calls(statement.body, names);
        note_calls(statement.otherwise, names);
    }
}

/// Puts the shared functions that the model can reach before its own. The rest would only take time to check.
void link_functions(Model& model, std::span<const language::Function> shared) {
    std::set<std::string> called;
    const auto note = [&](const language::Function& function) {
        note_calls(function.body, called);
        note_calls(function.result, called);
    };
    note_calls(model.statements, called);
    std::for_each(model.functions.begin(), model.functions.end(), note);
    for (std::size_t f = shared.size(); f-- > 0;) {
        if (!called.contains(shared[f].name)) continue;
        note(shared[f]);
        model.functions.insert(model.functions.begin(), shared[f]);
    }
}

std::vector<std::string> angles_of(Symmetry symmetry) {
    if (symmetry == Symmetry::Isotropic || symmetry == Symmetry::Detector) return {};
    if (symmetry == Symmetry::Axial) return {"theta", "phi"};
    return {"theta", "phi", "psi"};
}

void check_results_exist(const Model& model, const language::Variables& variables, const std::string& file) {
    const auto refuse_if = [&](bool is_wrong, const char* cause) {
        if (is_wrong) throw InputError({file}, cause);
    };
    refuse_if(variables.contains("amplitude") == variables.contains("intensity"),
              "a model defines either 'amplitude' or 'intensity'");
    refuse_if(model.symmetry == Symmetry::Detector && !model.has_own_average,
              "a model of symmetry detector gives its 1-D curve as 'average intensity = …'");
    refuse_if(model.has_own_average && (!model.is_oriented() || variables.contains("amplitude")),
              "'average intensity' is for an oriented model that defines 'intensity'");
    refuse_if(model.has_powder_amplitude && (!model.is_oriented() || !variables.contains("amplitude")),
              "'average amplitude' is for an oriented model that defines 'amplitude'");
    refuse_if(model.symmetry != Symmetry::Isotropic && !model.has_own_average && !variables.contains("diameter"),
              "a model with a symmetry defines 'diameter', which sets the order of its orientation average");
    refuse_if(variables.contains("material_volume") && !variables.contains("volume"),
              "a model with a 'material_volume' defines 'volume' too");
}

void check_result(const Model& model, const std::string& name, const language::Variable& variable, const Place& place) {
    const std::set<std::string> sizes = {"volume", "material_volume", "diameter", "cross_diameter", "extra_azimuths"};
    const bool is_rule = name.starts_with("rule ");
    const bool is_fixed = is_rule || sizes.contains(name) || name.starts_with("effective radius");
    if (!is_fixed && name != "amplitude" && name != "intensity" && !name.starts_with("average ")) return;
    if ((variable.kind == ValueKind::Condition) != is_rule) {
        throw InputError(
            place, name + (is_rule ? " must be a condition, not a number" : " must be a number, not a condition"));
    }
    for (const auto& [coordinate, input] : coordinates_of(model.symmetry)) {
        const bool is_barred = is_fixed || (name == average_variable && input != Coordinate::Q);
        if (is_barred && variable.inputs.contains(coordinate))
            throw InputError(place, fmt::format("{} cannot depend on {}", name, coordinate));
    }
}

void check_parameters(const Model& model, const language::Variables& variables, const std::string& file) {
    std::vector<std::string> angles;
    for (const Parameter& parameter : model.parameters) {
        if (parameter.role == Role::Orientation) angles.push_back(parameter.name);
        const bool is_coordinate =
            model.symmetry == Symmetry::Detector && (parameter.name == "qx" || parameter.name == "qy");
        if (parameter.name == "amplitude" || parameter.name == "intensity" || is_coordinate) {
            throw InputError({file}, fmt::format("'{}' is {}, so no parameter may have that name", parameter.name,
                                                 is_coordinate ? "an input" : "a result"));
        }
    }
    const std::vector<std::string> wanted = angles_of(model.symmetry);
    if (!angles.empty() && angles != wanted) {
        throw InputError({file}, fmt::format("with this symmetry, the parameters of role orientation must be: {}",
                                             wanted.empty() ? "none" : join(wanted, ", ")));
    }
    if (model.is_structure_factor() && (model.find("radius_effective") < 0 || model.find("volfraction") < 0 ||
                                        model.symmetry != Symmetry::Isotropic || !variables.contains("intensity"))) {
        throw InputError(
            {file},
            "a structure factor has no symmetry, takes 'radius_effective' and 'volfraction', and defines 'intensity'");
    }
}

}  // namespace

bool Model::is_oriented() const {
    return symmetry == Symmetry::Detector || std::any_of(parameters.begin(), parameters.end(), [](const Parameter& p) {
               return p.role == Role::Orientation;
           });
}

int Model::find(std::string_view parameter) const {
    const auto found =
        std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& p) { return p.name == parameter; });
    return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

Model parse_model(std::string_view source, const std::string& file, std::span<const language::Function> shared) {
    check_format(source, file);
    language::Script script = language::parse_script(source, file);
    Model model{.name = std::filesystem::path(file).stem().string(),
                .functions = std::move(script.functions),
                .statements = std::move(script.statements)};
    read_declarations(model, script.declarations);
    link_functions(model, shared);

    std::vector<std::string> inputs;
    for (const auto& coordinate : coordinates_of(model.symmetry)) inputs.push_back(coordinate.first);
    for (const Parameter& parameter : model.parameters) {
        if (parameter.role != Role::Orientation) inputs.push_back(parameter.name);
    }
    const language::Variables variables = language::check(model.functions, model.statements, inputs);
    check_parameters(model, variables, file);
    check_results_exist(model, variables, file);
    for (const language::Statement& statement : model.statements) {
        for (const std::string& name : language::assigned_by(statement)) {
            if (variables.contains(name)) check_result(model, name, variables.at(name), statement.place);
        }
    }
    check_known_values(model, file);
    model.has_amplitude = variables.contains("amplitude");
    for (std::size_t r = 0; r < model.rules.size(); ++r) {
        for (const std::string& input : variables.at(rule_variable(r)).inputs)
            model.rules[r].parameters.push_back(model.find(input));
    }
    if (!model.rules.empty()) model.rule_kernel = build_rule_kernel(model);
    return model;
}

std::vector<const Rule*> broken_rules(const Model& model, std::span<const double> parameters) {
    if (model.rules.empty()) return {};
    device::Buffer given(kernel::Type::Float64);
    device::Buffer kept(kernel::Type::Float64);
    given.assign_reals(parameters);
    kept.resize(model.rules.size());
    device::open_reference(1)->compile(model.rule_kernel)->launch(1, std::array{&given, &kept});
    std::vector<const Rule*> broken;
    for (std::size_t r = 0; r < model.rules.size(); ++r) {
        if (kept.read<double>()[r] == 0) broken.push_back(&model.rules[r]);
    }
    return broken;
}

}  // namespace concord::scattering
