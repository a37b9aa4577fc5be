#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/scattering/catalogue.hpp"
#include "core/scattering/recipe.hpp"
#include "core/study/run_json.hpp"

namespace concord::app {
namespace {

using study::Json;
using namespace scattering;

bool has_distribution(const Slot& slot) {
    return slot.role == Role::Size || slot.role == Role::Orientation;
}

Json describe(const Recipe& recipe) {
    const Model& model = *recipe.form.model;
    Json parameters = Json::array();
    for (const Slot& slot : recipe.slots) {
        if (slot.owner >= 0) continue;
        parameters.push_back({{"name", slot.name},
                              {"units", slot.unit},
                              {"default", slot.default_value},
                              {"limits", {slot.min, slot.max}},
                              {"disperse", has_distribution(slot)},
                              {"description", slot.about}});
    }
    return {{"name", recipe.name},
            {"title", model.title},
            {"category", model.category},
            {"description", model.description},
            {"formula", model.formula},
            {"reference", model.reference},
            {"oriented", model.is_oriented()},
            {"structure_factor", model.is_structure_factor()},
            {"amplitude", model.has_amplitude},
            {"radius_modes", model.radius_modes},
            {"parameters", parameters}};
}

Json describe_all() {
    Json all = Json::array();
    for (const std::string& name : builtin_model_names()) all.push_back(describe(make_recipe(name)));
    return all;
}

void print_model(const Recipe& recipe) {
    for (const Recipe::Part* part : {&recipe.form, &recipe.structure}) {
        if (const Model* model = part->model.get()) {
            fmt::print("{}: {}\n\n{}\n\n{}\n\nReference: {}\n\n", model->name, model->title, model->description,
                       model->formula, model->reference);
        }
    }
    std::vector<std::vector<std::string>> rows{{"parameter", "default", "unit", "range", "meaning"}};
    bool has_sizes = false;
    for (const Slot& slot : recipe.slots) {
        if (slot.owner >= 0) continue;
        has_sizes = has_sizes || slot.role == Role::Size;
        rows.push_back({slot.name + (slot.role == Role::Size ? " *" : ""), fmt::format("{}", slot.default_value),
                        slot.unit, fmt::format("{} to {}", slot.min, slot.max), slot.about});
        for (std::size_t i = 0; i < slot.choices.size(); ++i)
            rows.push_back(
                {"", "", "", "", fmt::format("  {}: {}", slot.min + static_cast<double>(i), slot.choices[i])});
    }
    print_table(rows);
    if (has_sizes) fmt::print("\n* takes a distribution: NAME_pd, NAME_pd_n, NAME_pd_nsigma and NAME_pd_type\n");
}

}  // namespace

int models_command(const std::string& name, bool as_json) {
    if (as_json) {
        const Json json = name.empty() ? describe_all() : describe(make_recipe(name));
        fmt::print("{}", study::to_text(json));
    } else if (!name.empty()) {
        print_model(make_recipe(name));
    } else {
        std::vector<std::vector<std::string>> rows{{"name", "category", "title"}};
        for (const std::string& builtin : builtin_model_names()) {
            const auto model = load_model(builtin);
            rows.push_back({builtin, model->category, model->title});
        }
        print_table(rows);
    }
    return 0;
}

}  // namespace concord::app
