// Moves work that single precision cannot serve to double.
#pragma once

#include "core/study/task/study.hpp"

namespace concord::study {

/// Its text names the model that needs it.
class NeedsDouble : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Calls `compute` with the target, or with one in double precision if the suite found that a model needs it, or if
/// `compute` throws NeedsDouble. The results then say so.
Results in_enough_precision(const Study& study, const Target& target,
                            const std::function<Results(const Target&)>& compute);

}  // namespace concord::study
