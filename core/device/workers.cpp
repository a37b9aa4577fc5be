#include "core/device/workers.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace concord::device {

struct Workers::Arena : tbb::task_arena {
    using tbb::task_arena::task_arena;
};

Workers::Workers(int threads) : count_(threads) {
    if (threads == 1) return;
    const int cores = tbb::this_task_arena::max_concurrency();
    count_ = threads == 0 ? cores : std::min(threads, cores);
    arena_ = std::make_unique<Arena>(count_);
    arena_->initialize();
}

Workers::~Workers() = default;

void Workers::for_ranges(std::size_t size, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t)>& work) {
    if (count_ == 1 || size <= grain) {
        work(0, size);
        return;
    }
    using Range = tbb::blocked_range<std::size_t>;
    arena_->execute([&] {
        tbb::parallel_for(Range(0, size, grain), [&](const Range& range) { work(range.begin(), range.end()); });
    });
}

}  // namespace concord::device
