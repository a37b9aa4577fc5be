#include "core/study/scattering/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/study/document/toml_edit.hpp"
#include "core/study/scattering/constraints.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;
using scattering::ParameterSpec;

FieldPath path_of(const Dataset& dataset, int slot) {
    return {"datasets", dataset.name, "parameters", dataset.composite.slots[slot].name};
}

/// Replaces each constraint that reads a parameter about to go by the value that it has now.
std::string release_constraints(std::string text, const ScatteringStudy& study,
                                const std::function<bool(ParameterId)>& goes) {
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

/// The slot's name in the new composite model, where its model is still there under another prefix; else its own name.
std::string name_in(const scattering::CompositeModel& composite, const scattering::CompositeModel& old, int slot) {
    const std::string& name = old.slots[slot].name;
    if (slot == scattering::CompositeModel::scale || slot == scattering::CompositeModel::background) return name;
    std::vector<bool> is_taken(composite.components.size());
    for (const scattering::CompositeModel::Component& from : old.components) {
        for (std::size_t c = 0; c < is_taken.size(); ++c) {
            if (is_taken[c] || composite.components[c].form.model->name != from.form.model->name) continue;
            is_taken[c] = true;
            if (!name.starts_with(from.prefix)) break;
            const std::string renamed = composite.components[c].prefix + name.substr(from.prefix.size());
            return composite.find(renamed) >= 0 && renamed != "scale" ? renamed : name;
        }
    }
    return name;
}

bool says_more_than_default(const Setting& setting, const ParameterSpec& about) {
    return setting.value != about.default_value || setting.fit || setting.min > about.min || setting.max < about.max;
}

std::string without_points(std::string text, const std::string& name) {
    for (const char* key : {"entry", "q", "qx", "qy", "detector", "spin_echo_length"})
        text = without_value(text, {"datasets", name, key});
    return text;
}

}  // namespace

std::string empty_study_text() {
    return "format = 1\nkind = \"scattering\"\n";
}

std::string free_dataset_name(const ScatteringStudy& study, std::string_view wish) {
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

std::string with_dispersity(const std::string& text, const std::string& name, scattering::Dispersity dispersity) {
    return with_value(text, {"datasets", name, "dispersity"},
                      toml_string(dispersity == scattering::Dispersity::Grid ? "grid" : "converged"));
}

std::string with_dataset(const std::string& text, const std::string& name, const fs::path& file) {
    const std::string edited = with_dispersity(with_value(text, {"datasets", name, "model"}, toml_string("sphere")),
                                               name, scattering::Dispersity::Converged);
    return file.empty() ? with_points(edited, name, PointKind::Curve) : with_file(edited, name, file);
}

std::string with_points(std::string text, const std::string& name, PointKind kind) {
    text = without_points(std::move(text), name);
    for (const char* key : {"q_range", "resolution"}) text = without_value(text, {"datasets", name, key});
    const std::array<std::pair<const char*, const char*>, 3> usual{
        {{"q", R"({ from = 0.001, to = 0.5, points = 400, spacing = "log" })"},
         {"detector", "{ qmax = 0.2, pixels = 128 }"},
         {"spin_echo_length", R"({ from = 0, to = 1000, points = 101, spacing = "linear" })"}}};
    const auto [key, value] = usual.at(static_cast<std::size_t>(kind));
    return with_value(text, {"datasets", name, key}, value);
}

std::string with_file(std::string text, const std::string& name, const fs::path& file) {
    text = without_points(std::move(text), name);
    return with_value(text, {"datasets", name, "file"}, toml_string(fs::absolute(file).generic_string()));
}

double open_end(const scattering::Points& points) {
    return points.is_sesans() ? 1e9 : 1000;
}

std::string with_range_end(const std::string& text, const Dataset& dataset, std::size_t end,
                           std::optional<double> limit) {
    const std::vector<double>& q = dataset.points.abscissa();
    const bool is_sesans = dataset.points.is_sesans();
    // A simulated curve has no points to leave out: it is computed over the new range instead.
    const bool is_simulated = !dataset.measurement && !dataset.points.is_2d() && !dataset.q_range && limit;
    const std::array whole{0.0, open_end(dataset.points)};
    const auto [least, greatest] = std::ranges::minmax(q);
    std::array range = is_simulated ? std::array{least, greatest} : dataset.q_range.value_or(whole);
    range.at(end) = limit.value_or(whole.at(end));
    if (is_simulated) {
        return with_value(text, {"datasets", dataset.name, is_sesans ? "spin_echo_length" : "q"},
                          fmt::format(R"({{ from = {}, to = {}, points = {}, spacing = "{}" }})", range[0], range[1],
                                      q.size(), range[0] > 0 && !is_sesans ? "log" : "linear"));
    }
    const FieldPath path{"datasets", dataset.name, "q_range"};
    return range == whole ? without_value(text, path)
                          : with_value(text, path, fmt::format("[{}, {}]", range[0], range[1]));
}

std::string with_setting(const std::string& text, const Dataset& dataset, int slot, const Setting& setting) {
    const ParameterSpec& about = dataset.composite.slots[slot];
    std::string value = toml_number(setting.value);
    if (about.kind == ParameterSpec::Kind::Named) {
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

std::string with_model(std::string text, const ScatteringStudy& study, int dataset, const std::string& model) {
    const Dataset& old = study.datasets[dataset];
    const scattering::CompositeModel composite = scattering::make_composite_model(model, study.path.parent_path());
    const auto goes = [&](ParameterId id) {
        if (id.dataset != dataset) return false;
        const int kept = composite.find(study.slot(id).name);
        if (kept < 0 || name_in(composite, old.composite, id.slot) != study.slot(id).name) return true;
        // A mode's number means something else in another model.
        if (kept == composite.components[0].radius_mode &&
            composite.first_model().name != old.composite.first_model().name && study.setting(id).value != 0)
            return true;
        const Setting& setting = study.setting(id);
        if (composite.slots[kept].kind == ParameterSpec::Kind::Whole &&
            (setting.fit || setting.value != std::floor(setting.value)))
            return true;
        return study.setting(id).value < composite.slots[kept].min ||
               study.setting(id).value > composite.slots[kept].max;
    };
    text = release_constraints(text, study, goes);
    for (int slot = 0; slot < std::ssize(old.settings); ++slot) {
        if (goes({dataset, slot})) text = without_value(text, path_of(old, slot));
    }
    const Dataset next{.name = old.name, .composite = composite};
    for (int slot = 0; slot < std::ssize(old.settings); ++slot) {
        const std::string name = name_in(composite, old.composite, slot);
        const ParameterSpec& about = old.composite.slots[slot];
        Setting setting = old.settings[slot];
        if (name == about.name) continue;
        if (!setting.constraint.empty()) setting = {.value = Resolver(study).resolve().values[dataset][slot]};
        if (says_more_than_default(setting, about)) text = with_setting(text, next, composite.find(name), setting);
    }
    return with_value(text, {"datasets", old.name, "model"}, toml_string(model));
}

std::string without_dataset(std::string text, const ScatteringStudy& study, int dataset) {
    text = release_constraints(text, study, [&](ParameterId id) { return id.dataset == dataset; });
    return without_value(text, {"datasets", study.datasets[dataset].name});
}

std::string with_settings_of(std::string text, const ScatteringStudy& study, int leader, int follower) {
    const Dataset& from = study.datasets[leader];
    const Dataset& to = study.datasets[follower];
    text = without_value(with_model(text, study, follower, from.composite.name), {"datasets", to.name, "parameters"});
    if (to.composite.dispersity != from.composite.dispersity)
        text = with_dispersity(text, to.name, from.composite.dispersity);
    const Dataset next{.name = to.name, .composite = from.composite};
    for (int slot = 0; slot < std::ssize(from.settings); ++slot) {
        Setting setting = from.settings[slot];
        if (!setting.constraint.empty()) setting = {.value = Resolver(study).resolve().values[leader][slot]};
        if (says_more_than_default(setting, from.composite.slots[slot])) text = with_setting(text, next, slot, setting);
    }
    return text;
}

std::string with_links(std::string text, const ScatteringStudy& study, const std::string& parameter,
                       const std::vector<int>& datasets) {
    const auto id_in = [&](int dataset) {
        return ParameterId{dataset, study.datasets[dataset].composite.find(parameter)};
    };
    const ParameterId leader = id_in(datasets[0]);
    Setting led = study.setting(leader);
    for (const int dataset : datasets) {
        if (dataset == leader.dataset) continue;
        const ParameterId id = id_in(dataset);
        Setting setting = study.setting(id);
        led.fit = led.fit || (setting.fit && led.constraint.empty());
        setting.constraint = study.name(leader);
        text = with_setting(text, study.datasets[dataset], id.slot, setting);
    }
    return with_setting(text, study.datasets[leader.dataset], leader.slot, led);
}

}  // namespace concord::study
