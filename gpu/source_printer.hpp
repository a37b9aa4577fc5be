// A kernel as the text that a GPU's compiler takes.
#pragma once

#include <string>

#include "core/kernel/ir.hpp"

namespace concord::gpu {

enum class Dialect {
    OpenCl,  ///< OpenCL C 1.2
    Cuda,    ///< CUDA C++, with no header
};

struct Source {
    /// Its function `run` takes the buffers, the number of work items and perhaps the turn. Items past that number do
    /// nothing, so a launch may use any work-group size, unless `is_grouped`.
    std::string text;
    std::vector<kernel::BufferSlot> buffers;
    int block_size;
    /// Each block must be one work-group.
    bool is_grouped;
    /// It has the turn as a last argument.
    bool takes_turn = false;
    /// A work-group must hold whole blocks, whose lanes shuffle.
    bool has_shuffles = false;
};

/// Takes a kernel as built, and optimises it.
Source print_source(const kernel::Kernel& kernel, Dialect dialect);

}  // namespace concord::gpu
