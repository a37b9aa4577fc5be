#pragma once

#include "core/study/scattering/curve_results.hpp"

namespace concord::study {

/// For a curve with NaN or infinity in it: at which q, with which parameters, and from which line of the model.
std::string explain_not_finite(const Dataset& dataset, const DatasetResult& result, device::Precision precision);

}  // namespace concord::study
