#include "core/verify/cases/sensitivity.hpp"

#include <algorithm>

#include "core/verify/cases/faulty_parameter.hpp"

namespace concord::verify {
namespace {

using scattering::Role;

bool is_magnetic(const Trial& trial) {
    return trial.points.is_2d() && std::ranges::any_of(trial.composite.components, [&](const auto& component) {
               return !scattering::magnetised_slds(component.form, trial.values).empty();
           });
}

/// Far enough to show, and not by a round factor that another parameter could mimic.
std::optional<double> moved_value(const Trial& trial, int s) {
    const scattering::ParameterSpec& slot = trial.composite.slots[s];
    const double value = trial.values[s];
    const bool is_unused = (slot.role == Role::Orientation && !trial.points.is_2d()) ||
                           (slot.owner >= 0 && !scattering::has_width(trial.composite, trial.values, slot.owner)) ||
                           !scattering::is_in_use(trial.composite, trial.values, s) ||
                           (slot.is_magnetic && (value == 0 || !is_magnetic(trial)));
    if (slot.kind != scattering::ParameterSpec::Kind::Continuous || is_unused) return std::nullopt;
    double step = value == 0 ? 0.31 : 0.17 * std::abs(value);
    if (slot.role == Role::Sld) step = std::max(step, 0.73);
    if (slot.role == Role::Orientation) step = 17;
    for (const double moved : {value + step, value - step, (value + slot.max) / 2, (value + slot.min) / 2}) {
        if (moved >= slot.min && moved <= slot.max && moved != value) return moved;
    }
    return std::nullopt;
}

Observation observe(ModelComparison& comparison, int slot, std::vector<double> values) {
    comparison.devices().restart_clock();
    Reading expected = comparison.on_reference(values);
    Reading found = comparison.on_device(values);
    return {slot, std::move(values), std::move(found), std::move(expected)};
}

std::vector<Observation> move_each(ModelComparison& comparison) {
    const Trial& trial = comparison.trial();
    std::vector<Observation> moves;
    for (int slot = 0; slot < std::ssize(trial.values); ++slot) {
        const std::optional<double> moved = moved_value(trial, slot);
        if (!moved) continue;
        std::vector<double> values = trial.values;
        values[slot] = *moved;
        try {
            moves.push_back(observe(comparison, slot, std::move(values)));
        } catch (const CannotCompare&) {
            // The move left the model's domain.
        }
    }
    return moves;
}

void name_faulty_parameter(Row& row, const Trial& trial, const FaultyParameter& faulty) {
    row.parameter = trial.composite.slots[faulty.slot].name;
    row.blames_parameter = true;
    row.note = faulty.explanation + ": " + row.note;
}

}  // namespace

Row labelled(Row label, const Trial& trial) {
    label.dimension = trial.dimension();
    label.values = describe_values(trial.composite, trial.values);
    return label;
}

void blame(ModelComparison& comparison, Row& row) {
    const Observation base = observe(comparison, -1, comparison.trial().values);
    const std::vector<FaultyParameter> faulty_names = find_faulty_names(comparison, base, move_each(comparison));
    if (faulty_names.size() == 1) name_faulty_parameter(row, comparison.trial(), faulty_names[0]);
}

Row check_curve(const DevicePair& devices, const Trial& trial, const Row& label) {
    ModelComparison comparison(devices, trial);
    const Observation seen = observe(comparison, -1, trial.values);
    Row row = comparison.assess(label, trial.values, seen.found, seen.expected);
    if (row.status == Status::Fail) blame(comparison, row);
    return row;
}

std::vector<Row> check_sensitivity(const DevicePair& devices, const Trial& trial, const Row& label) {
    ModelComparison comparison(devices, trial);
    const Observation base = observe(comparison, -1, trial.values);
    const std::vector<Observation> moves = move_each(comparison);
    const Row base_row = comparison.assess(label, base.values, base.found, base.expected);
    const bool base_fails = base_row.status == Status::Fail;
    const std::vector<FaultyParameter> faulty_names =
        base_fails ? find_faulty_names(comparison, base, moves) : std::vector<FaultyParameter>{};

    std::vector<Row> rows{base_row};
    if (faulty_names.size() == 1) name_faulty_parameter(rows[0], trial, faulty_names[0]);
    for (const Observation& move : moves) {
        Row row = comparison.assess(label, move.values, move.found, move.expected);
        const std::string& name = trial.composite.slots[move.slot].name;
        const auto faulty =
            std::find_if(faulty_names.begin(), faulty_names.end(), [&](auto& c) { return c.slot == move.slot; });
        if (faulty != faulty_names.end()) {
            // The response is the difference of two curves, so it is wrong if either is.
            if (row.status != Status::Fail) row = base_row;
            name_faulty_parameter(row, trial, *faulty);
        } else if (row.status == Status::Fail && !faulty_names.empty()) {
            row.status = Status::Skip;
            row.note = "hidden by the fault in " + trial.composite.slots[faulty_names[0].slot].name;
        } else if (row.status == Status::Fail && !base_fails && is_seen_by_device(move.slot) &&
                   row.error > 10 * row.tolerance) {
            name_faulty_parameter(row, trial, {move.slot, "the curve goes wrong when " + name + " moves"});
        } else if (row.status == Status::Pass && !responds(comparison, base, move)) {
            row.status = Status::Skip;
            row.note = name + " has too little effect on this curve to be checked";
        }
        row.name += ": one moved";
        row.parameter = name;
        rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace concord::verify
