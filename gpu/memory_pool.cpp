#include "gpu/memory_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "gpu/driver.hpp"

namespace concord::gpu {
namespace {

constexpr std::uint64_t idle_limit = 1 << 28;
/// A small buffer that has grown will grow again, so it gets room to spare.
constexpr std::size_t doubling_limit = 1 << 24;

}  // namespace

void MemoryPool::reserve(Block& block, std::size_t bytes) {
    if (bytes <= block.bytes) return;
    const std::size_t wanted = block.bytes > 0 && bytes < doubling_limit ? std::max(bytes, 2 * block.bytes) : bytes;
    release(block);
    block = take(bytes, wanted);
    used_bytes_ += block.bytes;
}

MemoryPool::Block MemoryPool::take(std::size_t least, std::size_t wanted) {
    if (const auto found = idle_.lower_bound(least); found != idle_.end() && found->first <= 2 * least) {
        idle_bytes_ -= found->first;
        const std::size_t bytes = found->first;
        return {std::move(idle_.extract(found).mapped()), bytes};
    }
    const auto allocate = [&](std::size_t bytes) {
        // OpenCL's drivers would promise more than they have, and fail at a launch.
        const bool fits = bytes <= limits_.largest && used_bytes_ + idle_bytes_ + bytes <= limits_.total;
        return Block{fits ? allocate_(bytes) : nullptr, bytes};
    };
    if (Block block = allocate(wanted); block.memory) return block;
    idle_.clear();
    idle_bytes_ = 0;
    if (Block block = allocate(least); block.memory) return block;
    const std::string limit = least > limits_.largest
                                  ? fmt::format("its largest array is {}", describe_bytes(limits_.largest))
                                  : fmt::format("the work needs at least {}, and it has {} in all",
                                                describe_bytes(used_bytes_ + least), describe_bytes(limits_.total));
    throw out_of_memory(back_end_, fmt::format("reserving {} ({})", describe_bytes(least), limit));
}

void MemoryPool::release(Block& block) {
    Block given = std::exchange(block, {});
    used_bytes_ -= given.bytes;
    if (!given.memory || idle_bytes_ + given.bytes > std::min(idle_limit, limits_.total / 8)) return;
    idle_bytes_ += given.bytes;
    idle_.emplace(given.bytes, std::move(given.memory));
}

}  // namespace concord::gpu
