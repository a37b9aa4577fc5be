#include "core/study/load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/io/data_file.hpp"
#include "core/io/text_table.hpp"
#include "core/study/constraints.hpp"
#include "core/study/read_network.hpp"
#include "core/study/read_points.hpp"

namespace concord::study {
namespace {

using scattering::Slot;

constexpr int format_version = 1;
constexpr std::size_t study_limit_megabytes = 16;
constexpr std::size_t dataset_limit = 1000;
constexpr std::size_t total_point_limit = 20'000'000;

double read_value(const Field& field, const Slot& slot) {
    if (slot.kind == Slot::Kind::Named) return static_cast<double>(field.choice("distribution", slot.choices));
    if (slot.kind != Slot::Kind::Whole) return field.number_from(slot.min, slot.max);
    return static_cast<double>(field.whole_number(static_cast<long>(slot.min), static_cast<long>(slot.max)));
}

void read_setting(const Field& field, const Slot& slot, Setting& setting) {
    setting.place = field.place();
    if (field.is_text() && slot.kind != Slot::Kind::Named) {
        setting.constraint = trim(field.text());
        if (setting.constraint.empty()) field.fail("the constraint is empty; give a number or an expression");
        return;
    }
    if (!field.is_table()) {
        setting.value = read_value(field, slot);
        return;
    }
    field.allow_only({"value", "fit", "min", "max"});
    if (const auto value = field.find("value")) setting.value = read_value(*value, slot);
    if (const auto fit = field.find("fit")) setting.fit = fit->flag();
    if (const auto min = field.find("min")) setting.min = std::max(slot.min, min->number(true));
    if (const auto max = field.find("max")) setting.max = std::min(slot.max, max->number(true));
    if (setting.fit && slot.kind != Slot::Kind::Continuous)
        field.fail("this is a setting, which cannot be fitted; remove 'fit'");
    if (setting.min >= setting.max)
        field.fail(fmt::format("min ({}) must be below max ({})", setting.min, setting.max));
}

void read_parameters(const Field& table, Dataset& dataset) {
    for (const Slot& slot : dataset.recipe.slots) {
        dataset.settings.push_back(
            {.value = slot.default_value, .min = slot.min, .max = slot.max, .place = table.place()});
    }
    const std::optional<Field> parameters = table.find("parameters");
    if (!parameters) return;
    parameters->allow_only(dataset.recipe.slot_names(), dataset.recipe.name + " parameter");
    for (const Field& field : parameters->members()) {
        const int slot = dataset.recipe.find(field.key());
        read_setting(field, dataset.recipe.slots[slot], dataset.settings[slot]);
    }
}

Dataset read_dataset(const Field& table, const std::filesystem::path& folder, DataFiles& files) {
    check_result_name(table, "dataset");
    table.allow_only({"model", "file", "entry", "q", "qx", "qy", "detector", "spin_echo_length", "q_range",
                      "resolution", "accuracy", "dispersity", "parameters"});
    Dataset dataset{.name = table.key()};
    const Field model = table.require("model");
    const std::string expression = model.text();
    try {
        dataset.recipe = scattering::make_recipe(expression, folder);
    } catch (const InputError& error) {
        model.fail(error.what());
    }
    if (const auto accuracy = table.find("accuracy")) dataset.accuracy = accuracy->number_from(1e-10, 0.1);
    if (const auto dispersity = table.find("dispersity"))
        dataset.recipe.dispersity =
            static_cast<scattering::Dispersity>(dispersity->choice("dispersity", {"grid", "converged"}));
    read_parameters(table, dataset);
    read_points(table, folder, files, dataset);
    return dataset;
}

/// Values that are allowed, but seldom meant.
void warn_of_slips(const Dataset& dataset, std::vector<std::string>& warnings) {
    const auto warn = [&](const std::string& cause) {
        warnings.push_back(fmt::format("dataset '{}': {}", dataset.name, cause));
    };
    const auto warn_of_percentage = [&](const std::string& name, double value) {
        warn(fmt::format("{} = {:g} is a fraction, and so {:g}%; for {:g}%, write {:g}", name, value, 100 * value,
                         value, value / 100));
    };
    if (dataset.pinhole && *dataset.pinhole >= 0.5) warn_of_percentage("pinhole", *dataset.pinhole);
    for (std::size_t s = 0; s < dataset.settings.size(); ++s) {
        const Slot& slot = dataset.recipe.slots[s];
        if (slot.role != scattering::Role::Size && slot.role != scattering::Role::Orientation) continue;
        const Setting& width = dataset.settings[s + scattering::width_offset];
        const double points = dataset.settings[s + scattering::points_offset].value;
        if (slot.role == scattering::Role::Size && width.value > 1) warn_of_percentage(slot.name + "_pd", width.value);
        if ((width.value > 0 || width.fit) && points < 2 && dataset.recipe.dispersity == scattering::Dispersity::Grid)
            warn(fmt::format("{0}_pd_n = {1:g} leaves {0} without a distribution, so {0}_pd has no effect", slot.name,
                             points));
    }
}

void check_header(const Field& root) {
    if (!root.find("format")) root.fail(R"(a study starts with format = 1 and kind = "scattering" or "network")");
    const Field format = root.require("format");
    if (format.number() != format_version)
        throw other_format(format.place(), "study", inline_text(format.node()), format_version);
}

}  // namespace

std::shared_ptr<const io::Measurement> DataFiles::read(const std::filesystem::path& path, std::size_t entry) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(path, missing);
    Known& known = known_[{path, entry}];
    if (missing || !known.measurement || known.written != written) {
        known = {written, std::make_shared<const io::Measurement>(io::read_measurement(path, entry))};
    }
    return known.measurement;
}

std::string read_study_text(const std::filesystem::path& path) {
    return decode_text(read_file(path, study_limit_megabytes));
}

bool is_study_file(const std::filesystem::path& path) {
    if (path.extension() == ".toml") return true;
    std::string text;
    try {
        text = read_study_text(path);
    } catch (const InputError&) {
        return false;
    }
    const std::vector<std::string_view> lines = io::split_lines(std::string_view(text).substr(0, 1 << 16));
    return std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
        const std::string packed = replace_all(std::string(line), " ", "");
        return packed.starts_with("[datasets") || packed.starts_with("kind=\"scattering\"") ||
               packed.starts_with("kind=\"network\"");
    });
}

Study parse_study(std::string_view text, const std::filesystem::path& path, DataFiles& files,
                  const std::vector<std::string>& overrides) {
    const std::string file = path.string();
    toml::table document = parse_toml(text, file);
    for (const std::string& assignment : overrides) apply_override(document, assignment);
    const Field root(document, file);
    check_header(root);

    Study study{.path = path, .figures = read_figure_styles(root)};
    if (root.require("kind").choice("kind", {"scattering", "network"}) == 1) {
        study.network = std::make_shared<const NetworkStudy>(read_network(root, path.parent_path(), study.warnings));
        return study;
    }
    root.allow_only({"format", "kind", "datasets", "figures"});
    const std::optional<Field> datasets = root.find("datasets");
    const std::vector<Field> tables = datasets ? datasets->members() : std::vector<Field>{};
    if (tables.size() > dataset_limit)
        datasets->fail(fmt::format("{} are too many; the limit is {}", tables.size(), dataset_limit));
    std::size_t points = 0;
    for (const Field& table : tables) {
        const Dataset& dataset = study.datasets.emplace_back(read_dataset(table, path.parent_path(), files));
        points += dataset.points.q.size();
        if (points > total_point_limit)
            table.fail(fmt::format("with this, the study is over the limit of {} points", total_point_limit));
        warn_of_slips(dataset, study.warnings);
        if (!dataset.measurement) continue;
        study.warnings.insert(study.warnings.end(), dataset.measurement->warnings.begin(),
                              dataset.measurement->warnings.end());
        if (const std::size_t entries = dataset.measurement->entries; entries > 1 && !table.find("entry")) {
            const std::string& title = dataset.measurement->title;
            study.warnings.push_back(
                fmt::format("{} holds {} entries, and only the first{} is open; choose the entry, from 0 to {}",
                            dataset.file.filename().string(), entries, title.empty() ? "" : " (" + excerpt(title) + ")",
                            entries - 1));
        }
    }
    study.constraints = read_constraints(study);
    Resolver(study).resolve();  // refuses values that constraints put out of range
    return study;
}

Study load_study(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
    const std::string text = read_study_text(path);
    DataFiles files;
    try {
        return parse_study(text, path, files, overrides);
    } catch (const InputError&) {
        if (is_study_file(path)) throw;
        throw InputError(
            {path.string()},
            R"(this is not a study, which is a TOML file that starts with format = 1 and kind = "scattering" or "network"; a study names its data with file = "...")");
    }
}

}  // namespace concord::study
