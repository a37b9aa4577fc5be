// Compiles the kernel that a tiling plan needs, and runs its tasks.
#pragma once

#include <map>

#include "core/arrays/execution/tiling_plan.hpp"

namespace concord::arrays {

/// For kernels to fill.
std::shared_ptr<device::Buffer> blank_buffer(Type type, const std::shared_ptr<const Pages>& pages);
std::shared_ptr<device::Buffer> blank_buffer(Type type, Index size);

class Launcher {
public:
    /// `after_launch` is told how many elements each launch had, and may throw to stop the work.
    Launcher(device::Device& device, const Tuning& tuning, std::function<void(Index)> after_launch)
        : device_(device), tuning_(tuning), after_launch_(std::move(after_launch)) {}

    const Tuning& tuning() const { return tuning_; }
    double compile_seconds() const { return compile_seconds_; }

    void launch(const ArrayPass& job, const TilingPlan& tiling);

private:
    device::Program& program_for(const KernelKey& kernel_key);

    device::Device& device_;
    Tuning tuning_;
    std::function<void(Index)> after_launch_;
    std::map<KernelKey, std::shared_ptr<device::Program>> programs_;
    device::Buffer settings_{Type::Int64};
    /// Bound where a kernel's carry is not used.
    std::shared_ptr<device::Buffer> no_carry_ = blank_buffer(Type::Int64, 1);
    double compile_seconds_ = 0;
    /// Elements, since the last wait.
    Index queued_ = 0;
};

}  // namespace concord::arrays
