// `run` for a study of the kind "network".
#pragma once

#include "app/commands/commands.hpp"
#include "core/base/stopwatch.hpp"
#include "core/study/study.hpp"

namespace concord::app {

/// `watch` was started before the study was read.
int run_network(const study::Study& study, const StudyOptions& options, const CheckpointOptions& checkpoints,
                const Stopwatch& watch);

}  // namespace concord::app
