// Stand-ins for NVIDIA's two libraries, for tests alone. The printed CUDA source is compiled by the host's C++ compiler
// and run on the CPU. That tests Concord's host code and its printer, and says nothing of any GPU.
//
// An image is "stand-in TARGET SIZE\n" and then a shared library. These variables shape the pretended machine:
//
//     STAND_IN_CARDS    how many (1)           STAND_IN_ARCHITECTURE   of each (90)
//     STAND_IN_MEMORY   its bytes (2^30)       STAND_IN_DRIVER         the driver's CUDA version (13000)
//     STAND_IN_LOG      a file that gets a line for each module that is loaded and each launch
#pragma once

#include <cstdlib>

namespace stand_in {

inline long setting(const char* variable, long usual) {
    const char* text = std::getenv(variable);
    return text == nullptr ? usual : std::strtol(text, nullptr, 10);
}

/// What a module exports: it runs one thread of the kernel, which calls `barrier` to wait for its block.
using ThreadFunction = void (*)(unsigned block, unsigned block_size, unsigned thread, void** arguments,
                                void (*barrier)());

}  // namespace stand_in
