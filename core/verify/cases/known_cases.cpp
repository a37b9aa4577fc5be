#include "core/verify/cases/known_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/verify/cases/sensitivity.hpp"

namespace concord::verify {
namespace {

using scattering::CompositeModel;
using scattering::KnownSet;

std::vector<double> known_parameters(const CompositeModel& composite, const KnownSet& set) {
    std::vector<double> values = composite.defaults();
    values[CompositeModel::background] = 0;
    for (const auto& [name, value] : set.parameters) {
        const int s = composite.find(name.text);
        if (s < 0) throw InputError(name.place, unknown_name("parameter", name.text, composite.slot_names()));
        const scattering::ParameterSpec& slot = composite.slots[s];
        const bool is_count =
            slot.kind == scattering::ParameterSpec::Kind::Whole || slot.kind == scattering::ParameterSpec::Kind::Named;
        if (value.number < slot.min || value.number > slot.max ||
            (is_count && value.number != std::floor(value.number)))
            throw InputError(value.place, fmt::format("{} cannot be {}", name.text, value.text));
        values[s] = value.number;
    }
    return values;
}

/// `stored` is a Reading with NaN for what is not known, and may end early.
Row check_known(const DevicePair& devices, const Trial& trial, Reading stored, double stored_error, const Row& label) {
    ModelComparison comparison(devices, trial);
    const Reading computed = comparison.on_reference(trial.values);
    stored.resize(computed.size(), NAN);
    const Reading found = comparison.on_device(trial.values);
    for (const Pair& pair : comparison.pairs(trial.values, computed, stored)) {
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
    Row row = comparison.assess(label, trial.values, found, stored, stored_error);
    if (row.status == Status::Fail) blame(comparison, row);
    return row;
}

}  // namespace

Batch known_cases(const CompositeModel& composite) {
    Batch batch;
    if (composite.parts().size() > 1) return batch;
    for (const KnownSet& set : composite.first_model().known) {
        const Trial blank{composite, {}, known_parameters(composite, set)};
        bool is_disperse = false;
        for (int s = 0; s < std::ssize(blank.values); ++s)
            is_disperse |= scattering::has_width(composite, blank.values, s);
        const auto add = [&](const std::string& name, const Trial& trial, const Reading& stored, double error) {
            batch.push_back(
                {labelled({.part = "known", .model = composite.name, .name = name, .is_quick = !is_disperse}, trial),
                 [trial, stored, error](const DevicePair& devices, const Row& label) {
                     return std::vector{check_known(devices, trial, stored, error, label)};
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
            trial.values[composite.components[0].radius_mode] = mode;
            add(fmt::format("{}: effective radius {}", set.name, mode), trial, {NAN, radius}, KnownSet::usual_error);
        }
    }
    return batch;
}

}  // namespace concord::verify
