#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/io/text/json.hpp"
#include "core/scattering/models/catalogue.hpp"
#include "core/scattering/models/composite_model.hpp"

namespace concord::app {
namespace {

using io::Json;
using namespace scattering;

bool has_distribution(const ParameterSpec& slot) {
    return slot.role == Role::Size || slot.role == Role::Orientation;
}

Json describe(const CompositeModel& composite) {
    const Model& model = composite.first_model();
    Json parameters = Json::array();
    for (const ParameterSpec& slot : composite.slots) {
        if (slot.owner >= 0 || slot.is_magnetic) continue;
        parameters.push_back({{"name", slot.name},
                              {"units", slot.unit},
                              {"default", slot.default_value},
                              {"limits", {slot.min, slot.max}},
                              {"disperse", has_distribution(slot)},
                              {"choices", slot.choices},
                              {"description", slot.about}});
    }
    return {{"name", composite.name},           {"title", model.title},
            {"category", model.category},       {"description", model.description},
            {"formula", model.formula},         {"reference", model.reference},
            {"oriented", model.is_oriented()},  {"structure_factor", model.is_structure_factor()},
            {"amplitude", model.has_amplitude}, {"radius_modes", model.radius_modes},
            {"parameters", parameters}};
}

Json describe_all() {
    Json all = Json::array();
    for (const ListedModel& listed : list_models()) {
        if (listed.model) all.push_back(describe(make_composite_model(listed.model)));
    }
    return all;
}

void print_model(const CompositeModel& composite) {
    for (const CompositeModel::Part* part : composite.parts()) {
        const Model& model = *part->model;
        fmt::print("{}: {}\n\n{}\n\n{}\n\nReference: {}\n\n", model.name, model.title, model.description, model.formula,
                   model.reference);
    }
    std::vector<std::vector<std::string>> rows{{"parameter", "default", "unit", "range", "meaning"}};
    bool has_sizes = false;
    for (const ParameterSpec& slot : composite.slots) {
        if (slot.owner >= 0 || slot.is_magnetic || slot.repeat > 1) continue;
        has_sizes = has_sizes || has_distribution(slot);
        rows.push_back({slot.name + (slot.repeat > 0 ? ", 2…" : "") + (has_distribution(slot) ? " *" : ""),
                        fmt::format("{}", slot.default_value), slot.unit, fmt::format("{} to {}", slot.min, slot.max),
                        slot.about});
        for (std::size_t i = 0; i < slot.choices.size(); ++i)
            rows.push_back(
                {"", "", "", "", fmt::format("  {}: {}", slot.min + static_cast<double>(i), slot.choices[i])});
    }
    print_table(rows);
    if (has_sizes) fmt::print("\n* takes a distribution: NAME_pd, NAME_pd_n, NAME_pd_nsigma and NAME_pd_type\n");
    if (std::ranges::any_of(composite.slots, &ParameterSpec::is_magnetic))
        fmt::print(
            "\nIn 2-D each SLD takes NAME_M0, NAME_mtheta and NAME_mphi, and the beam up_frac_i, up_frac_f, "
            "up_theta and up_phi\n");
}

}  // namespace

int models_command(const std::string& name, bool as_json) {
    if (as_json) {
        const Json json = name.empty() ? describe_all() : describe(make_composite_model(name));
        fmt::print("{}", io::json_text(json));
    } else if (!name.empty()) {
        print_model(make_composite_model(name));
    } else {
        std::vector<std::vector<std::string>> rows{{"name", "category", "title"}};
        for (const auto& [listed, model, mistake, is_builtin] : list_models())
            rows.push_back({listed, is_builtin ? model->category : "yours", model ? model->title : mistake});
        print_table(rows);
    }
    return 0;
}

}  // namespace concord::app
