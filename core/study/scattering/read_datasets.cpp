// From a scattering study's TOML to its datasets.
#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/study/document/schema.hpp"
#include "core/study/scattering/constraints.hpp"
#include "core/study/scattering/read_points.hpp"

namespace concord::study {
namespace {

using scattering::ParameterSpec;

constexpr std::size_t dataset_limit = 1000;
constexpr std::size_t total_point_limit = 20'000'000;

double read_value(const Field& field, const ParameterSpec& slot) {
    if (slot.kind == ParameterSpec::Kind::Named) return static_cast<double>(field.choice("distribution", slot.choices));
    if (slot.kind != ParameterSpec::Kind::Whole) return field.number_from(slot.min, slot.max);
    return static_cast<double>(field.whole_number(static_cast<long>(slot.min), static_cast<long>(slot.max)));
}

void read_setting(const Field& field, const ParameterSpec& slot, Setting& setting) {
    setting.place = field.place();
    if (field.is_text() && slot.kind != ParameterSpec::Kind::Named) {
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
    if (setting.fit && slot.kind != ParameterSpec::Kind::Continuous)
        field.fail("this is a setting, which cannot be fitted; remove 'fit'");
    if (setting.min >= setting.max)
        field.fail(fmt::format("min ({}) must be below max ({})", setting.min, setting.max));
}

void read_parameters(const Field& table, Dataset& dataset) {
    for (const ParameterSpec& slot : dataset.composite.slots) {
        dataset.settings.push_back(
            {.value = slot.default_value, .min = slot.min, .max = slot.max, .place = table.place()});
    }
    const std::optional<Field> parameters = table.find("parameters");
    if (!parameters) return;
    parameters->allow_only(dataset.composite.slot_names(), dataset.composite.name + " parameter");
    for (const Field& field : parameters->members()) {
        const int slot = dataset.composite.find(field.key());
        read_setting(field, dataset.composite.slots[slot], dataset.settings[slot]);
    }
}

Dataset read_dataset(const Field& table, const std::filesystem::path& folder, DataFiles& files) {
    check_result_name(table, "dataset");
    check_keys(table);
    Dataset dataset{.name = table.key()};
    const Field model = table.require("model");
    const std::string expression = model.text();
    try {
        dataset.composite = scattering::make_composite_model(expression, folder);
    } catch (const InputError& error) {
        model.fail(error.what());
    }
    if (const auto accuracy = table.find("accuracy")) dataset.accuracy = accuracy->number_from(1e-10, 0.1);
    if (const auto dispersity = table.find("dispersity"))
        dataset.composite.dispersity =
            static_cast<scattering::Dispersity>(dispersity->choice("dispersity", {"grid", "converged"}));
    read_parameters(table, dataset);
    read_points(table, folder, files, dataset);
    return dataset;
}

}  // namespace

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
        const ParameterSpec& slot = dataset.composite.slots[s];
        if (slot.role != scattering::Role::Size && slot.role != scattering::Role::Orientation) continue;
        const Setting& width = dataset.settings[s + scattering::width_offset];
        const double points = dataset.settings[s + scattering::points_offset].value;
        if (slot.role == scattering::Role::Size && width.value > 1) warn_of_percentage(slot.name + "_pd", width.value);
        if ((width.value > 0 || width.fit) && points < 2 &&
            dataset.composite.dispersity == scattering::Dispersity::Grid)
            warn(fmt::format("{0}_pd_n = {1:g} leaves {0} without a distribution, so {0}_pd has no effect", slot.name,
                             points));
    }
}

std::shared_ptr<Study> ScatteringStudy::read(const Field& root, const std::filesystem::path& path, DataFiles& files) {
    const auto made = std::make_shared<ScatteringStudy>();
    ScatteringStudy& study = *made;
    study.path = path;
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
        study.files[{"datasets", dataset.name, "file"}] = dataset.file;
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
    return made;
}

}  // namespace concord::study
