// How a GPU delivers spikes in a fixed order. Each synapse has a bit, and each owner's bits lie together in the order
// in which they must act. One kernel sets those that spikes reach, in any order; then each owner goes through its own.
#pragma once

#include "core/network/run/writer.hpp"

namespace concord::network {

class Marks {
public:
    /// Throws ComputeError for too many synapses.
    Marks(Store& store, int operation);

    void set(Writer& writer, Term position) const;
    /// Calls `visit(near neuron, position)` for each bit that is set, and clears it. Gives the number of blocks.
    std::size_t take_all(Writer& writer, const std::function<void(Term, Term)>& visit) const;

private:
    int owners_ = 1;
    Buffer* first_words_ = nullptr;
    Buffer* words_ = nullptr;
    /// By position.
    Buffer* bits_ = nullptr;
    /// These two are by bit.
    Buffer* positions_ = nullptr;
    Buffer* nears_ = nullptr;
};

}  // namespace concord::network
