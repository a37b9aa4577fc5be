// What `run` and `fit` share.
#pragma once

#include "app/commands/commands.hpp"
#include "core/study/fit/fit.hpp"

namespace concord::app {

/// Prints its warnings, and refuses a folder that could not take its results.
std::shared_ptr<const study::Study> open_study(const StudyOptions& options);

/// For --each and --sweep. Without `fit`, each item is run.
int batch_command(const StudyOptions& options, const std::optional<study::FitOptions>& fit);

}  // namespace concord::app
