// What `run` and `fit` share: from the options to the written results.
#pragma once

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/study/compute.hpp"

namespace concord::app {

using Computation = std::function<study::Results(const study::Study&, const study::Target&, Control, ProgressLine&)>;

struct Computed {
    study::Study study;
    study::Results results;
};

/// Prints its warnings, and refuses a folder that could not take its results.
study::Study open_study(const StudyOptions& options);

/// `watch` was started before the study was opened. Ctrl+C asks the computation to stop; a second one ends the program.
Computed compute_and_write(study::Study study, const StudyOptions& options, const Stopwatch& watch,
                           const Computation& computation);

}  // namespace concord::app
