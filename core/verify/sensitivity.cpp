#include "core/verify/sensitivity.hpp"

#include <algorithm>

#include "core/verify/culprit.hpp"

namespace concord::verify {
namespace {

using scattering::Role;

bool is_magnetic(const Trial& trial) {
    return trial.points.is_2d() && std::ranges::any_of(trial.recipe.components, [&](const auto& component) {
               return !scattering::magnetised_slds(component.form, trial.values).empty();
           });
}

/// Far enough to show, and not by a round factor that another parameter could mimic.
std::optional<double> moved_value(const Trial& trial, int s) {
    const scattering::Slot& slot = trial.recipe.slots[s];
    const double value = trial.values[s];
    const bool is_unused = (slot.role == Role::Orientation && !trial.points.is_2d()) ||
                           (slot.owner >= 0 && !scattering::has_width(trial.recipe, trial.values, slot.owner)) ||
                           !scattering::is_in_use(trial.recipe, trial.values, s) ||
                           (slot.is_magnetic && (value == 0 || !is_magnetic(trial)));
    if (slot.kind != scattering::Slot::Kind::Continuous || is_unused) return std::nullopt;
    double step = value == 0 ? 0.31 : 0.17 * std::abs(value);
    if (slot.role == Role::Sld) step = std::max(step, 0.73);
    if (slot.role == Role::Orientation) step = 17;
    for (const double moved : {value + step, value - step, (value + slot.max) / 2, (value + slot.min) / 2}) {
        if (moved >= slot.min && moved <= slot.max && moved != value) return moved;
    }
    return std::nullopt;
}

Observation observe(Rig& rig, int slot, std::vector<double> values) {
    rig.bench().restart_clock();
    Reading expected = rig.on_judge(values);
    Reading found = rig.on_device(values);
    return {slot, std::move(values), std::move(found), std::move(expected)};
}

std::vector<Observation> move_each(Rig& rig) {
    const Trial& trial = rig.trial();
    std::vector<Observation> moves;
    for (int slot = 0; slot < std::ssize(trial.values); ++slot) {
        const std::optional<double> moved = moved_value(trial, slot);
        if (!moved) continue;
        std::vector<double> values = trial.values;
        values[slot] = *moved;
        try {
            moves.push_back(observe(rig, slot, std::move(values)));
        } catch (const CannotJudge&) {
            // The move left the model's domain.
        }
    }
    return moves;
}

void accuse(Row& row, const Trial& trial, const Culprit& culprit) {
    row.parameter = trial.recipe.slots[culprit.slot].name;
    row.blames_parameter = true;
    row.note = culprit.explanation + ": " + row.note;
}

}  // namespace

Row labelled(Row label, const Trial& trial) {
    label.dimension = trial.dimension();
    label.values = describe_values(trial.recipe, trial.values);
    return label;
}

void blame(Rig& rig, Row& row) {
    const Observation base = observe(rig, -1, rig.trial().values);
    const std::vector<Culprit> culprits = find_culprits(rig, base, move_each(rig));
    if (culprits.size() == 1) accuse(row, rig.trial(), culprits[0]);
}

Row check_curve(const Bench& bench, const Trial& trial, const Row& label) {
    Rig rig(bench, trial);
    const Observation seen = observe(rig, -1, trial.values);
    Row row = rig.judge(label, trial.values, seen.found, seen.expected);
    if (row.status == Status::Fail) blame(rig, row);
    return row;
}

std::vector<Row> check_sensitivity(const Bench& bench, const Trial& trial, const Row& label) {
    Rig rig(bench, trial);
    const Observation base = observe(rig, -1, trial.values);
    const std::vector<Observation> moves = move_each(rig);
    const Row base_row = rig.judge(label, base.values, base.found, base.expected);
    const bool base_fails = base_row.status == Status::Fail;
    const std::vector<Culprit> culprits = base_fails ? find_culprits(rig, base, moves) : std::vector<Culprit>{};

    std::vector<Row> rows{base_row};
    if (culprits.size() == 1) accuse(rows[0], trial, culprits[0]);
    for (const Observation& move : moves) {
        Row row = rig.judge(label, move.values, move.found, move.expected);
        const std::string& name = trial.recipe.slots[move.slot].name;
        const auto culprit =
            std::find_if(culprits.begin(), culprits.end(), [&](auto& c) { return c.slot == move.slot; });
        if (culprit != culprits.end()) {
            // The response is the difference of two curves, so it is wrong if either is.
            if (row.status != Status::Fail) row = base_row;
            accuse(row, trial, *culprit);
        } else if (row.status == Status::Fail && !culprits.empty()) {
            row.status = Status::Skip;
            row.note = "hidden by the fault in " + trial.recipe.slots[culprits[0].slot].name;
        } else if (row.status == Status::Fail && !base_fails && is_seen_by_device(move.slot) &&
                   row.error > 10 * row.tolerance) {
            accuse(row, trial, {move.slot, "the curve goes wrong when " + name + " moves"});
        } else if (row.status == Status::Pass && !responds(rig, base, move)) {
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
