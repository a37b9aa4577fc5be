// Stand-ins for NVIDIA's two libraries, for tests alone. The printed CUDA source is compiled by the host's C++ compiler
// and run on the CPU. That tests Concord's host code and its printer, and says nothing of any GPU.
//
// An image is "stand-in TARGET SIZE\n" and then a shared library. These variables shape the pretended machine:
//
//     STAND_IN_CARDS    how many (1)           STAND_IN_ARCHITECTURE   of each (90)
//     STAND_IN_MEMORY   its bytes (2^30)       STAND_IN_DRIVER         the driver's CUDA version (13000)
//     STAND_IN_LOG      a file that gets a line for each module that is loaded, each launch and each graph
//     STAND_IN_FAULT    a file; the launch that finds it removes it, and fails with an error that lasts
#pragma once

#include <cstdlib>

namespace stand_in {

inline long setting(const char* variable, long usual) {
    const char* text = std::getenv(variable);
    return text == nullptr ? usual : std::strtol(text, nullptr, 10);
}

/// Waits for the block if `mask` is 0. Else it waits for those threads of its warp, and gives the bits of `source`.
using Wait = unsigned long long (*)(unsigned mask, unsigned long long bits, unsigned source);

/// What a module exports as `kernel`.
struct Kernel {
    void (*run_thread)(unsigned block, unsigned block_size, unsigned thread, void** arguments, Wait wait);
    /// 0 after the last.
    const unsigned* parameter_sizes;
    /// Its launch bounds, or 0.
    unsigned largest_block;
    bool waits;
};

}  // namespace stand_in
