#include "core/study/edits.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/study/constraints.hpp"
#include "core/study/toml_edit.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;
using scattering::Slot;

FieldPath path_of(const Dataset& dataset, int slot) {
    return {"datasets", dataset.name, "parameters", dataset.recipe.slots[slot].name};
}

/// Replaces each constraint that reads a parameter about to go by the value that it has now.
std::string release_constraints(std::string text, const Study& study, const std::function<bool(ParameterId)>& goes) {
    const Resolver::Resolved resolved = Resolver(study).resolve();
    for (const Constraint& constraint : study.constraints) {
        if (std::none_of(constraint.inputs.begin(), constraint.inputs.end(),
                         [&](const auto& input) { return goes(input.second); }))
            continue;
        const auto [dataset, slot] = constraint.target;
        text = with_value(text, path_of(study.datasets[dataset], slot), toml_number(resolved.values[dataset][slot]));
    }
    return text;
}

/// Relative where the two are near each other, so that a folder of work can be moved as a whole.
std::string path_from(const fs::path& folder, const fs::path& file) {
    const fs::path target = fs::absolute(file).lexically_normal();
    const std::string relative = target.lexically_relative(fs::absolute(folder).lexically_normal()).generic_string();
    std::error_code missing;
    // Through a linked folder, ".." may lead somewhere else.
    const bool serves = !relative.starts_with("../../../") && fs::equivalent(folder / relative, file, missing);
    return serves ? relative : fs::weakly_canonical(fs::absolute(file)).generic_string();
}

}  // namespace

std::string empty_study_text() {
    return "format = 1\nkind = \"scattering\"\n";
}

std::string free_dataset_name(const Study& study, std::string_view wish) {
    std::string stem;
    for (const char c : wish.substr(0, 40)) {
        if (is_letter(c) || is_digit(c)) {
            stem += c;
        } else if (!stem.empty() && stem.back() != '_') {
            stem += '_';
        }
    }
    if (stem.ends_with('_')) stem.pop_back();
    if (stem.empty() || is_digit(stem[0])) stem.insert(0, stem.empty() ? "data" : "data_");
    for (int number = 1;; ++number) {
        std::string name = number == 1 ? stem : stem + "_" + std::to_string(number);
        const auto has_name = [&](const Dataset& dataset) { return lower_case(dataset.name) == lower_case(name); };
        if (std::none_of(study.datasets.begin(), study.datasets.end(), has_name)) return name;
    }
}

std::string with_dataset(const std::string& text, const std::string& name, const fs::path& file) {
    std::string edited = with_value(text, {"datasets", name, "model"}, toml_string("sphere"));
    if (file.empty())
        return with_value(edited, {"datasets", name, "q"},
                          R"({ from = 0.001, to = 0.5, points = 400, spacing = "log" })");
    return with_file(edited, name, file);
}

std::string with_file(std::string text, const std::string& name, const fs::path& file) {
    for (const char* key : {"entry", "q", "qx", "qy", "detector"}) text = without_value(text, {"datasets", name, key});
    return with_value(text, {"datasets", name, "file"}, toml_string(fs::absolute(file).generic_string()));
}

std::string with_setting(const std::string& text, const Dataset& dataset, int slot, const Setting& setting) {
    const Slot& about = dataset.recipe.slots[slot];
    std::string value = toml_number(setting.value);
    if (about.kind == Slot::Kind::Named) {
        value = toml_string(about.choices.at(static_cast<std::size_t>(setting.value)));
    } else if (!setting.constraint.empty()) {
        value = toml_string(setting.constraint);
    } else if (setting.fit || setting.min > about.min || setting.max < about.max) {
        value = "{ value = " + value + (setting.fit ? ", fit = true" : "");
        if (setting.min > about.min) value += ", min = " + toml_number(setting.min);
        if (setting.max < about.max) value += ", max = " + toml_number(setting.max);
        value += " }";
    }
    return with_value(text, path_of(dataset, slot), value);
}

std::string with_model(std::string text, const Study& study, int dataset, const std::string& model) {
    const Dataset& old = study.datasets[dataset];
    const scattering::Recipe recipe = scattering::make_recipe(model, study.path.parent_path());
    const auto goes = [&](ParameterId id) {
        if (id.dataset != dataset) return false;
        const int kept = recipe.find(study.slot(id).name);
        if (kept < 0) return true;
        // A mode's number means something else in another model.
        if (kept == recipe.radius_mode && recipe.form.model->name != old.recipe.form.model->name &&
            study.setting(id).value != 0)
            return true;
        return study.setting(id).value < recipe.slots[kept].min || study.setting(id).value > recipe.slots[kept].max;
    };
    text = release_constraints(text, study, goes);
    for (int slot = 0; slot < std::ssize(old.settings); ++slot) {
        if (goes({dataset, slot})) text = without_value(text, path_of(old, slot));
    }
    return with_value(text, {"datasets", old.name, "model"}, toml_string(model));
}

std::string without_dataset(std::string text, const Study& study, int dataset) {
    text = release_constraints(text, study, [&](ParameterId id) { return id.dataset == dataset; });
    return without_value(text, {"datasets", study.datasets[dataset].name});
}

std::string with_fitted_values(std::string text, const Study& study, const FitSummary& fit) {
    for (const FittedParameter& parameter : fit.parameters) {
        Setting setting = study.setting(parameter.id);
        setting.value = parameter.value;
        text = with_setting(text, study.datasets[parameter.id.dataset], parameter.id.slot, setting);
    }
    return text;
}

std::string relocated(std::string text, const Study& study, const fs::path& folder) {
    if (study.network) {
        for (const auto& [field, file] : study.network->files)
            text = with_value(text, field, toml_string(path_from(folder, file)));
    }
    for (const Dataset& dataset : study.datasets) {
        if (!dataset.file.empty())
            text = with_value(text, {"datasets", dataset.name, "file"}, toml_string(path_from(folder, dataset.file)));
        if (dataset.recipe.name.find(".model") == std::string::npos) continue;
        std::vector<std::string> parts;
        for (const std::string_view part : split(dataset.recipe.name, "@")) {
            parts.emplace_back(trim(part));
            if (parts.back().ends_with(".model"))
                parts.back() = path_from(folder, study.path.parent_path() / parts.back());
        }
        text = with_value(text, {"datasets", dataset.name, "model"}, toml_string(join(parts, "@")));
    }
    return text;
}

}  // namespace concord::study
