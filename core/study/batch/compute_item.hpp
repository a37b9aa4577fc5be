// Runs or fits one item of a batch, unless that has been done.
#pragma once

#include "core/study/batch/items.hpp"
#include "core/study/batch/outcome.hpp"

namespace concord::study {

/// Writes the item's folder. A failure is an outcome; one that is stopped is left waiting. `start` is as in FitOptions.
ItemOutcome compute_item(const Batch& batch, const Item& item, const std::vector<double>& start, const Target& target,
                         const Control& control);

}  // namespace concord::study
