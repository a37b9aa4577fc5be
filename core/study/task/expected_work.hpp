// How much a study will compute, guessed before any of it is: that says whether tuning a device, or finding one, pays.
#pragma once

#include "core/study/task/study.hpp"

namespace concord::study {

struct ExpectedWork {
    const Study& study;
    /// How often it is evaluated or run: by a fit, or for the items of a batch.
    double repeats = 1;

    /// On reals, within a factor of ten or so.
    double operations() const;
};

/// The evaluations that a fit by this method usually takes.
double usual_evaluations(FitMethod method);

/// At the first work that is long enough to repay it, times a GPU's settings for that kind of work.
void tune_if_worthwhile(const Target& target, const ExpectedWork& work, const Control& control);

}  // namespace concord::study
