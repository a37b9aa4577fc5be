#include "core/verify/known_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/verify/sensitivity.hpp"

namespace concord::verify {
namespace {

using scattering::KnownSet;
using scattering::Recipe;

std::vector<double> known_parameters(const Recipe& recipe, const KnownSet& set) {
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
Row check_known(const Bench& bench, const Trial& trial, Reading stored, double stored_error, const Row& label) {
    Rig rig(bench, trial);
    const Reading judged = rig.on_judge(trial.values);
    stored.resize(judged.size(), NAN);
    const Reading found = rig.on_device(trial.values);
    for (const Pair& pair : rig.pairs(trial.values, judged, stored)) {
        const double error = error_of(pair, device::Precision::Double);
        if (error <= stored_error) continue;
        Row row = label;
        row.error = error;
        row.tolerance = stored_error;
        row.status = Status::Fail;
        row.note = fmt::format("the model or its known value is wrong, not the device: the CPU {}",
                               describe(pair, "the known value is"));
        return row;
    }
    Row row = rig.judge(label, trial.values, found, stored, stored_error);
    if (row.status == Status::Fail) blame(rig, row);
    return row;
}

}  // namespace

Batch known_cases(const Recipe& recipe) {
    Batch batch;
    if (recipe.parts().size() > 1) return batch;
    for (const KnownSet& set : recipe.first_model().known) {
        const Trial blank{recipe, {}, known_parameters(recipe, set)};
        bool is_disperse = false;
        for (int s = 0; s < std::ssize(blank.values); ++s)
            is_disperse |= scattering::has_width(recipe, blank.values, s);
        const auto add = [&](const std::string& name, const Trial& trial, const Reading& stored, double error) {
            batch.push_back(
                {labelled({.part = "known", .model = recipe.name, .name = name, .is_quick = !is_disperse}, trial),
                 [trial, stored, error](const Bench& bench, const Row& label) {
                     return std::vector{check_known(bench, trial, stored, error, label)};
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
            if (!stored.empty()) add(set.name, trial, stored, set.error);
        }
        Trial trial = blank;
        trial.points.add(0.01);
        if (set.volume_ratio)
            add(set.name + ": volume ratio", trial, {NAN, NAN, *set.volume_ratio}, KnownSet::usual_error);
        for (const auto& [mode, radius] : set.radii) {
            trial.values[recipe.components[0].radius_mode] = mode;
            add(fmt::format("{}: effective radius {}", set.name, mode), trial, {NAN, radius}, KnownSet::usual_error);
        }
    }
    return batch;
}

}  // namespace concord::verify
