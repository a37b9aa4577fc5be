// Moves each parameter in turn, and finds the one that a device gets wrong.
#pragma once

#include "core/verify/comparison/model_comparison.hpp"

namespace concord::verify {

/// The label, with the trial's dimension and values.
Row labelled(Row label, const Trial& trial);

/// A row for the trial's own values, and then one for each parameter. Where one parameter explains a failure, its row
/// fails, and the rows that it spoils are skipped.
std::vector<Row> check_sensitivity(const DevicePair& devices, const Trial& trial, const Row& label);

/// Adds the parameter at fault, if there is one, to a row of the trial that failed.
void blame(ModelComparison& comparison, Row& row);

/// One row: the trial's curve against the reference's.
Row check_curve(const DevicePair& devices, const Trial& trial, const Row& label);

}  // namespace concord::verify
