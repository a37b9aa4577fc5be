#include "core/scattering/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/scattering/catalogue.hpp"
#include "core/scattering/distribution.hpp"

namespace concord::scattering {
namespace {

constexpr double distribution_point_limit = 10'000;

int add(Recipe& recipe, Slot slot) {
    recipe.slots.push_back(std::move(slot));
    return static_cast<int>(recipe.slots.size()) - 1;
}

int add_with_distribution(Recipe& recipe, const Parameter& parameter) {
    const int owner = add(recipe, {parameter});
    if (parameter.role != Role::Size && parameter.role != Role::Orientation) return owner;
    const std::string& name = parameter.name;
    const Distribution defaults;
    const bool is_angle = parameter.role == Role::Orientation;
    add(recipe, {{name + "_pd", is_angle ? "degrees" : "",
                  is_angle ? "Width of the distribution" : "Width of the distribution, relative to " + name, 0, 0},
                 Slot::Kind::Continuous,
                 {},
                 owner});
    add(recipe, {{name + "_pd_n", "", "Number of points in the distribution", static_cast<double>(defaults.points), 0,
                  distribution_point_limit},
                 Slot::Kind::Whole,
                 {},
                 owner});
    add(recipe, {{name + "_pd_nsigma", "", "How many widths the points reach on each side", defaults.reach, 0},
                 Slot::Kind::Setting,
                 {},
                 owner});
    add(recipe,
        {{name + "_pd_type", "", "Shape of the distribution", 0, 0, static_cast<double>(shape_names().size() - 1)},
         Slot::Kind::Named,
         shape_names(),
         owner});
    return owner;
}

void add_structure(Recipe& recipe) {
    const Model& form = *recipe.form.model;
    const Model& structure = *recipe.structure.model;
    if (!structure.is_structure_factor()) {
        throw InputError(
            fmt::format("'{}' is not a structure factor, so it cannot follow '@'; hardsphere is one", structure.name));
    }
    if (form.is_structure_factor() || form.find("radius_effective") >= 0) {
        throw InputError(
            fmt::format("'{}' cannot come before '@'; name a form factor there, as in sphere@hardsphere", form.name));
    }
    for (Parameter parameter : structure.parameters) {
        const int earlier = recipe.find(parameter.name);
        if (earlier >= 0 && parameter.name == "volfraction") {
            recipe.structure.slots.push_back(earlier);
            continue;
        }
        if (earlier >= 0) parameter.name += "_S";
        recipe.structure.slots.push_back(add_with_distribution(recipe, parameter));
    }
    if (form.has_amplitude) {
        recipe.structure_mode = add(recipe, {{"structure_factor_mode", "", "How P and S are combined", 0, 0, 1},
                                             Slot::Kind::Whole,
                                             {"P times S", "beta correction"}});
    }
}

void add_radius_mode(Recipe& recipe) {
    std::vector<std::string> modes = recipe.form.model->radius_modes;
    if (modes.empty()) return;
    const auto last = static_cast<double>(modes.size());
    const bool may_be_given = recipe.structure.model != nullptr;
    if (may_be_given) modes.insert(modes.begin(), "given as radius_effective");
    recipe.radius_mode = add(
        recipe, {{"radius_effective_mode", "", "Which effective radius is derived", 1, may_be_given ? 0.0 : 1.0, last},
                 Slot::Kind::Whole,
                 modes});
}

}  // namespace

int Recipe::find(std::string_view slot) const {
    const auto found = std::find_if(slots.begin(), slots.end(), [&](const Slot& s) { return s.name == slot; });
    return found == slots.end() ? -1 : static_cast<int>(found - slots.begin());
}

std::vector<std::string> Recipe::slot_names() const {
    std::vector<std::string> names;
    names.reserve(slots.size());
    for (const Slot& slot : slots) names.push_back(slot.name);
    return names;
}

std::vector<double> Recipe::defaults() const {
    std::vector<double> values;
    values.reserve(slots.size());
    for (const Slot& slot : slots) values.push_back(slot.default_value);
    return values;
}

Recipe make_recipe(std::string_view expression, const std::filesystem::path& folder) {
    if (expression.find_first_of("+*") != std::string_view::npos) {
        throw InputError(fmt::format("'{}': this version has no sums or products of models; name one model, or P@S",
                                     excerpt(expression)));
    }
    const std::vector<std::string_view> names = split(expression, "@");
    if (names.size() > 2) throw InputError(fmt::format("'{}' has more than one '@'", excerpt(expression)));

    Recipe recipe{.name = std::string(expression)};
    recipe.form.model = load_model(std::string(trim(names[0])), folder);
    const bool is_bare_structure = recipe.form.model->is_structure_factor();
    add(recipe, {{"scale", "", "Factor on the curve; for a particle, its volume fraction", 1, 0}});
    add(recipe, {{"background", "1/cm", "Constant added to the curve", is_bare_structure ? 0 : 0.001}});
    for (const Parameter& parameter : recipe.form.model->parameters)
        recipe.form.slots.push_back(add_with_distribution(recipe, parameter));
    if (names.size() == 2) {
        recipe.structure.model = load_model(std::string(trim(names[1])), folder);
        add_structure(recipe);
    }
    add_radius_mode(recipe);
    return recipe;
}

}  // namespace concord::scattering
