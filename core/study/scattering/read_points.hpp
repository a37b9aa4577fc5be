#pragma once

#include "core/study/document/field.hpp"
#include "core/study/scattering/scattering_study.hpp"

namespace concord::study {

/// Fills in a dataset's points, measured values and resolution from its table.
void read_points(const Field& table, const std::filesystem::path& folder, DataFiles& files, Dataset& dataset);

}  // namespace concord::study
