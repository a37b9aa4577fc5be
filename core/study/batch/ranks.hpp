// A batch over the ranks of a job. Rank 0 hands out the items, and computes too.
#pragma once

#include "core/base/messenger.hpp"
#include "core/study/batch/scheduler.hpp"

namespace concord::study {

/// For rank 0. It returns when every other rank has left.
void lead_ranks(const Batch& batch, BatchScheduler& scheduler, Messenger& messenger, const Target& target,
                const Control& control);

/// For the others. They write their items' folders, which must be on a file system that all share.
void follow_rank_zero(const Batch& batch, Messenger& messenger, const Target& target, const Control& control);

}  // namespace concord::study
