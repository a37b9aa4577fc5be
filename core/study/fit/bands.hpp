// The curves that a posterior allows.
#pragma once

#include "core/study/task/objective.hpp"

namespace concord::study {

/// From some hundreds of the samples. None if the curves are too long to hold enough of them.
std::vector<Band> credible_bands(Objective& objective, const fit::Posterior& posterior);

}  // namespace concord::study
