// Keeps a driver's allocations for use again, since making or freeing one can stall a card for longer than a launch.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace concord::gpu {

/// The driver's queue runs in order, so a block may be given back while launches still use it.
class MemoryPool {
public:
    struct Block {
        std::shared_ptr<void> memory;
        std::size_t bytes = 0;
    };
    /// In bytes.
    struct Limits {
        std::uint64_t largest;
        std::uint64_t total;
    };
    /// Gives null when there is no room.
    using Allocate = std::function<std::shared_ptr<void>(std::size_t bytes)>;

    MemoryPool(std::string back_end, Limits limits, Allocate allocate)
        : back_end_(std::move(back_end)), limits_(limits), allocate_(std::move(allocate)) {}

    /// Makes it at least this large. What it held may be lost. Throws OutOfMemory, with what is needed and offered.
    void reserve(Block& block, std::size_t bytes);
    void release(Block& block);
    std::uint64_t largest() const { return limits_.largest; }

private:
    Block take(std::size_t least, std::size_t wanted);

    std::string back_end_;
    Limits limits_;
    Allocate allocate_;
    std::multimap<std::size_t, std::shared_ptr<void>> idle_;
    std::uint64_t idle_bytes_ = 0;
    std::uint64_t used_bytes_ = 0;
};

}  // namespace concord::gpu
