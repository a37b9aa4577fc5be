// A fixed number of host threads.
#pragma once

#include <functional>
#include <memory>

namespace concord::device {

class Workers {
public:
    /// 0 threads means one for each core.
    explicit Workers(int threads);
    ~Workers();

    int count() const { return count_; }

    using Work = std::function<void(std::size_t, std::size_t)>;
    /// Calls `work(begin, end)` on ranges that cover 0 to `size`, and waits. Up to `grain` items stay on this thread.
    void for_ranges(std::size_t size, std::size_t grain, const Work& work);

private:
    struct Pool;
    int count_;
    std::unique_ptr<Pool> pool_;
};

}  // namespace concord::device
