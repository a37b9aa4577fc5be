#include "core/verify/known_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/verify/sensitivity.hpp"

namespace concord::verify {
namespace {

using scattering::KnownSet;
using scattering::Recipe;

/// What the source of the values may be off by.
constexpr double error_of_stored_values = 2e-9;

std::vector<double> values_of(const Recipe& recipe, const KnownSet& set) {
    std::vector<double> values = recipe.defaults();
    values[Recipe::background] = 0;
    for (const auto& [name, value] : set.parameters) {
        const int s = recipe.find(name.text);
        if (s < 0) throw InputError(name.place, unknown_name("parameter", name.text, recipe.slot_names()));
        const scattering::Slot& slot = recipe.slots[s];
        const bool is_count = slot.kind == scattering::Slot::Kind::Whole || slot.kind == scattering::Slot::Kind::Named;
        if (value.number < slot.min || value.number > slot.max ||
            (is_count && value.number != std::floor(value.number)))
            throw InputError(value.place, fmt::format("{} cannot be {}", name.text, value.text));
        values[s] = value.number;
    }
    return values;
}

/// `stored` is a Reading with NaN for what is not known, and may end early.
Row check_known(const Bench& bench, const Trial& trial, Reading stored, const Row& label) {
    Rig rig(bench, trial);
    const Reading judged = rig.on_judge(trial.values);
    stored.resize(judged.size(), NAN);
    const Reading found = rig.on_device(trial.values);
    for (const Pair& pair : rig.pairs(trial.values, judged, stored)) {
        const double error = error_of(pair, device::Precision::Double);
        if (error <= error_of_stored_values) continue;
        Row row = label;
        row.error = error;
        row.tolerance = error_of_stored_values;
        row.status = Status::Fail;
        row.note = fmt::format("the model or its known value is wrong, not the device: the CPU {}",
                               describe(pair, "the known value is"));
        return row;
    }
    Row row = rig.judge(label, trial.values, found, stored, error_of_stored_values);
    if (row.status == Status::Fail) blame(rig, row);
    return row;
}

}  // namespace

Batch known_cases(const Recipe& recipe) {
    Batch batch;
    if (recipe.structure.model) return batch;
    for (const KnownSet& set : recipe.form.model->known) {
        const Trial blank{recipe, {}, values_of(recipe, set)};
        bool is_disperse = false;
        for (int s = 0; s < std::ssize(blank.values); ++s)
            is_disperse |= scattering::has_width(recipe, blank.values, s);
        const auto add = [&](const std::string& name, const Trial& trial, const Reading& stored, bool is_quick) {
            batch.push_back(
                {labelled({.part = "known", .model = recipe.name, .name = name, .is_quick = is_quick && !is_disperse},
                          trial),
                 [trial, stored](const Bench& bench, const Row& label) {
                     return std::vector{check_known(bench, trial, stored, label)};
                 }});
        };
        for (const bool is_2d : {false, true}) {
            Trial trial = blank;
            Reading stored;
            for (const KnownSet::Intensity& known : set.intensities) {
                if (known.qy.has_value() != is_2d) continue;
                is_2d ? trial.points.add(known.x, *known.qy) : trial.points.add(known.x);
                stored.push_back(known.value);
            }
            if (!stored.empty()) add(set.name, trial, stored, true);
        }
        Trial trial = blank;
        trial.points.add(0.01);
        if (set.volume_ratio) add(set.name + ": volume ratio", trial, {NAN, NAN, *set.volume_ratio}, true);
        for (const auto& [mode, radius] : set.radii) {
            trial.values[recipe.radius_mode] = mode;
            add(fmt::format("{}: effective radius {}", set.name, mode), trial, {NAN, radius}, mode == 1);
        }
    }
    return batch;
}

}  // namespace concord::verify
