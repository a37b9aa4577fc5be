// Runs thousands of short launches on several threads, which meet between them without a call to the system.
#pragma once

#include "core/device/cpu/jit.hpp"
#include "core/device/device.hpp"

namespace concord::device {

struct BoundKernel {
    KernelFunction function;
    std::size_t blocks;
    std::vector<void*> memory;
    std::span<const kernel::BufferSlot> slots;

    void run(std::size_t begin, std::size_t end, int turn) const {
        if (begin < end)
            function(memory.data(), static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end), turn);
    }
};

/// Subnormal numbers count as 0 here, since a value that decays for ever would otherwise slow each step manyfold.
void run_as_pool(std::span<const BoundKernel> kernels, std::span<const LaunchOrder> orders, Workers& workers);

}  // namespace concord::device
