#include "core/device/workers.hpp"

#include <algorithm>

#if defined(__SANITIZE_THREAD__)
#include <future>
#elif defined(_OPENMP)
#include <omp.h>

#include <exception>
#else
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace concord::device {

#if defined(__SANITIZE_THREAD__)
// The sanitizer cannot see the waits inside oneTBB or OpenMP, and would take all that they order for races.
struct Workers::Pool {
    static int cores() { return static_cast<int>(std::thread::hardware_concurrency()); }
    explicit Pool(int count) : threads(count) {}

    void share(std::size_t size, std::size_t /*grain*/, const Work& work) const {
        const std::size_t pieces = std::min<std::size_t>(threads, size);
        std::vector<std::future<void>> others;
        for (std::size_t k = 1; k < pieces; ++k)
            others.push_back(std::async(std::launch::async, work, size * k / pieces, size * (k + 1) / pieces));
        work(0, size / pieces);
        for (std::future<void>& other : others) other.get();
    }

    int threads;
};
#elif defined(_OPENMP)
// OpenMP comes with the compiler, and can be linked statically.
struct Workers::Pool {
    static int cores() { return omp_get_num_procs(); }
    explicit Pool(int count) : threads(count) {}

    void share(std::size_t size, std::size_t grain, const Work& work) const {
        const std::size_t piece = std::max(grain, size / (8 * threads));
        std::exception_ptr error;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (std::size_t begin = 0; begin < size; begin += piece) {
            try {
                work(begin, std::min(begin + piece, size));
            } catch (...) {
#pragma omp critical
                error = std::current_exception();
            }
        }
        if (error) std::rethrow_exception(error);
    }

    int threads;
};
#else
struct Workers::Pool {
    static int cores() { return tbb::this_task_arena::max_concurrency(); }
    explicit Pool(int count) : arena(count) { arena.initialize(); }

    void share(std::size_t size, std::size_t grain, const Work& work) {
        using Range = tbb::blocked_range<std::size_t>;
        arena.execute([&] {
            tbb::parallel_for(Range(0, size, grain), [&](const Range& range) { work(range.begin(), range.end()); });
        });
    }

    tbb::task_arena arena;
};
#endif

Workers::Workers(int threads) : count_(threads) {
    if (threads == 1) return;
    count_ = threads == 0 ? Pool::cores() : std::min(threads, Pool::cores());
    pool_ = std::make_unique<Pool>(count_);
}

Workers::~Workers() = default;

void Workers::for_ranges(std::size_t size, std::size_t grain, const Work& work) {
    count_ == 1 || size <= grain ? work(0, size) : pool_->share(size, grain, work);
}

}  // namespace concord::device
