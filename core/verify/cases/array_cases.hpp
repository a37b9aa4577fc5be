// The `arrays` part of the suite.
#pragma once

#include "core/verify/cases/case.hpp"

namespace concord::verify {

std::vector<Batch> array_cases(std::uint32_t seed);

}  // namespace concord::verify
