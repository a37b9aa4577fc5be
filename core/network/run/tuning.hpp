// How a network's work is laid out for a device.
#pragma once

#include "core/device/device.hpp"

namespace concord::network {

/// Consecutive elements for each of a processor's threads. A GPU has one part.
struct Share {
    int parts = 1;
    /// The elements in a part: whole tiles.
    int slab = 0;
};

struct Tuning {
    /// A few blocks each loop over a slab, and lanes run in lock step. Else there is a work item for each element.
    bool is_processor = true;
    int lanes = 1;
    int threads = 1;
    /// In operations a step. Less is not worth a thread.
    double least_work = 20'000;
    /// The most ticks of a clock between two waits on the device.
    int turn_limit = 1024;
    /// Of state monitors, between two waits.
    std::size_t record_bytes = 1 << 21;
    /// On a GPU, the blocks that go through a list of spikes.
    int spike_blocks = 16;
    /// A processor's vector registers: the reals in one, and how many may hold sums.
    int vector_lanes = 1;
    int sum_registers = 12;
    /// On a GPU, a convolution's work-group is a square with this side.
    int group_side = 1;
    /// The share of active neurons under which patches are scattered. Left out, it follows from the cost of each way.
    std::optional<double> sparse_below;

    static Tuning of(device::Device& device, device::Precision precision);

    int parts_for(double work) const;
    static Share split(int size, int parts);
};

}  // namespace concord::network
