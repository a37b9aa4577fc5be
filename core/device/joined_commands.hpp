// Several threads' commands, which differ only in their sizes and data, as one submission.
#pragma once

#include <deque>

#include "core/device/device.hpp"

namespace concord::device {

/// Each buffer once, in the order of first use.
std::vector<Buffer*> buffers_of(const Commands& commands);

/// The same for commands that can be joined.
std::vector<std::intptr_t> pattern_of(const Commands& commands);

/// It keeps its buffers from one submission to the next.
class JoinedCommands {
public:
    /// A program from kernel::join_launches, and the buffers of the kernel before that.
    struct Step {
        std::shared_ptr<Program> program;
        std::span<const kernel::BufferSlot> slots;
    };
    /// There is a step for each launch. It waits, and hands each part its downloads.
    void run(Device& device, std::span<const Step> steps, std::span<const Commands* const> parts);

private:
    /// For each buffer of the parts, all of theirs end to end.
    std::deque<Buffer> buffers_;
    /// For each launch.
    std::deque<Buffer> tables_;
};

}  // namespace concord::device
