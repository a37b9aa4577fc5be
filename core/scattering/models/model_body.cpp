#include "core/scattering/models/model_body.hpp"

#include <fmt/core.h>

#include "core/kernel/passes.hpp"

namespace concord::scattering {
namespace {

/// `inputs` are the model's parameters and then its coordinates.
kernel::Bindings bind_inputs(const Model& model, const kernel::Terms& inputs) {
    kernel::Bindings bindings;
    for (std::size_t p = 0; p < model.parameters.size(); ++p) bindings[model.parameters[p].name] = inputs[p];
    for (const auto& [name, coordinate] : coordinates_of(model.symmetry))
        bindings[name] = inputs[model.parameters.size() + static_cast<int>(coordinate)];
    return bindings;
}

kernel::Bindings run_statements(kernel::Builder& builder, const Model& model, const kernel::Terms& inputs) {
    kernel::Bindings bindings = bind_inputs(model, inputs);
    kernel::lower(builder, inputs.back().type(), model.functions, model.statements, bindings);
    return bindings;
}

const char* scattering_variable(const Model& model, bool is_oriented) {
    if (!is_oriented && model.has_powder_amplitude) return powder_variable;
    if (!is_oriented && model.has_own_average) return average_variable;
    return model.has_amplitude ? "amplitude" : "intensity";
}

std::set<std::string> results_of(const Model& model, bool is_oriented) {
    std::set<std::string> names = {"volume", "material_volume", "diameter", "cross_diameter", "extra_azimuths"};
    names.insert(scattering_variable(model, is_oriented));
    for (std::size_t mode = 1; mode <= model.radius_modes.size(); ++mode) names.insert(radius_variable(mode));
    for (std::size_t r = 0; r < model.rules.size(); ++r) names.insert(rule_variable(r));
    return names;
}

}  // namespace

std::string radius_variable(std::size_t mode) {
    return fmt::format("effective radius {}", mode);
}

std::string rule_variable(std::size_t position) {
    return fmt::format("rule {}", position + 1);
}

std::vector<std::pair<std::string, Coordinate>> coordinates_of(Symmetry symmetry) {
    using enum Coordinate;
    switch (symmetry) {
        case Symmetry::Isotropic: return {{"q", Q}};
        case Symmetry::Axial: return {{"q", Q}, {"qab", Qab}, {"qc", Qc}};
        case Symmetry::Detector: return {{"q", Q}, {"qx", Qa}, {"qy", Qb}};
        default: return {{"q", Q}, {"qa", Qa}, {"qb", Qb}, {"qc", Qc}};
    }
}

ModelBody lower_model(const Model& model, kernel::Type real, bool is_oriented, bool skips_impossible) {
    kernel::Builder builder;
    kernel::Terms inputs(model.parameters.size() + static_cast<int>(Coordinate::Count));
    for (int i = 0; i < std::ssize(inputs); ++i) inputs[i] = builder.input(real, i);
    kernel::Bindings bindings = run_statements(builder, model, inputs);

    kernel::Term scattering = bindings[scattering_variable(model, is_oriented)];
    kernel::Term is_possible;
    for (std::size_t r = 0; skips_impossible && r < model.rules.size(); ++r) {
        if (model.rules[r].is_warning) continue;
        is_possible = is_possible ? both(is_possible, bindings[rule_variable(r)]) : bindings[rule_variable(r)];
    }
    if (is_possible) scattering = select(is_possible, scattering, 0);

    // A parameter that happens to bear a result's name, such as `diameter`, serves as that result.
    const auto value = [&](const std::string& name, kernel::Value otherwise = kernel::none) {
        return bindings.contains(name) ? bindings[name].value : otherwise;
    };
    const bool has_diameter = model.symmetry != Symmetry::Isotropic && !model.has_own_average;
    const kernel::Value diameter = has_diameter ? value("diameter") : kernel::none;
    ModelBody body{.code = builder.kernel(),
                   .scattering = scattering.value,
                   .volume = value("volume"),
                   .material_volume = value("material_volume", value("volume")),
                   .diameter = diameter,
                   .cross_diameter = has_diameter ? value("cross_diameter", diameter) : kernel::none,
                   .extra_azimuths = value("extra_azimuths"),
                   .is_possible = is_possible.value};
    for (std::size_t mode = 1; mode <= model.radius_modes.size(); ++mode)
        body.effective_radii.push_back(value(radius_variable(mode)));
    return body;
}

kernel::Kernel build_rule_kernel(const Model& model) {
    kernel::Builder builder;
    const int parameters = builder.buffer(kernel::Type::Float64);
    const int kept = builder.buffer(kernel::Type::Float64);
    const kernel::Term zero = builder.constant(kernel::Type::Float64, 0);
    kernel::Terms inputs(model.parameters.size() + static_cast<int>(Coordinate::Count), zero);
    for (int p = 0; p < std::ssize(model.parameters); ++p) inputs[p] = builder.load(parameters, p);
    kernel::Bindings bindings = run_statements(builder, model, inputs);
    for (int r = 0; r < std::ssize(model.rules); ++r) {
        const kernel::Term condition = bindings[rule_variable(r)];
        builder.store(kept, r, select(model.rules[r].is_warning ? negation(condition) : condition, 1, zero));
    }
    return kernel::remove_dead_code(builder.kernel());
}

kernel::Kernel build_turns_kernel(const Model& model, bool is_oriented) {
    kernel::Builder builder;
    const int given = builder.buffer(kernel::Type::Float64);
    const int turns = builder.buffer(kernel::Type::Float64);
    const auto count = static_cast<int>(model.parameters.size());
    kernel::Terms inputs(count + static_cast<int>(Coordinate::Count), builder.load(given, count));
    for (int p = 0; p < count; ++p) inputs[p] = builder.load(given, p);
    const auto used = language::statements_behind(results_of(model, is_oriented), model.statements);
    builder.store(
        turns, 0,
        kernel::estimate_turns(builder, kernel::Type::Float64, model.functions, used, bind_inputs(model, inputs)));
    return kernel::remove_dead_code(builder.kernel());
}

}  // namespace concord::scattering
