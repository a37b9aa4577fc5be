// A pathway's synapses and the spikes that reach them, as one kernel sees them.
#pragma once

#include "core/network/kernels/scope.hpp"
#include "core/network/kernels/spike_queue.hpp"

namespace concord::network {

/// The arrays of its rows, which all of its kernels share.
struct RowBuffers {
    RowBuffers(Store& store, int operation);

    const Rows& rows;
    Buffer& far;
    /// Null where a synapse's slot is its position.
    Buffer* slots;
};

class Pathway {
public:
    Pathway(Store& store, const SpikeQueue& spikes, const RowBuffers& its_buffers, int operation, int lanes);

    using SegmentBody = std::function<void(Term neuron, Term segment)>;
    /// Calls `visit` for the segments with the delay of this rank, of each spike in a part's list from a first by a
    /// stride, where its neuron is within `neurons`.
    void for_each_segment(Term rank, Term part, std::array<Term, 2> first_and_stride, std::array<Term, 2> neurons,
                          const SegmentBody& visit);
    /// The near neurons that have synapses: the first, and the end.
    std::array<Term, 2> near_range() const { return near_range_; }
    Term kinds_of_delay() const { return kinds_; }
    Term parts() const { return queue_.parts(); }

    Scope synapse(Term near, Term position);

    Writer writer;
    const RowBuffers& buffers;

private:
    void find_segment(Term row, Term rank, const std::function<void(Term)>& visit);

    SpikeQueue::View queue_;
    std::array<Term, 2> near_range_;
    Term kinds_;
};

}  // namespace concord::network
