// How a GPU delivers spikes in a fixed order. Each synapse has a bit, and each owner's bits lie together in the order
// in which they must act. One kernel sets those that spikes reach, in any order; then each owner goes through its own.
// Each word of bits has a bit of its own in a summary, so an owner reads one word for 1,024 synapses that are silent.
#pragma once

#include "core/network/kernels/writer.hpp"

namespace concord::network {

/// The neurons that a pathway writes to, or a single one where it must run one synapse at a time.
Range owners_of(const Store& store, int operation);

class Marks {
public:
    /// Only with `keeps_synapses` can `synapse_of` be asked. Throws ComputeError for too many synapses.
    Marks(Store& store, int operation, bool keeps_synapses);

    std::size_t bit_count() const { return bit_count_; }
    /// The most synapses of one owner.
    int longest() const { return longest_; }

    /// Gives its bit.
    Term set(Writer& writer, Term position) const;
    /// Calls `visit` with each bit that is set among an owner's `count` after the `skipped`, and clears it. Both are
    /// multiples of `summary_bits`. Owners count from the first.
    void take(Writer& writer, Term owner, int skipped, int count, const std::function<void(Term)>& visit) const;
    /// Its near neuron and its position.
    std::pair<Term, Term> synapse_of(Writer& writer, Term bit) const;

    static constexpr int summary_bits = 1024;

private:
    std::size_t bit_count_ = 0;
    int longest_ = 0;
    /// These two are by owner, with an end.
    Buffer* first_words_ = nullptr;
    Buffer* first_summaries_ = nullptr;
    Buffer* words_ = nullptr;
    Buffer* summaries_ = nullptr;
    /// By position, its bit; and by word, its bit in the summaries.
    Buffer* bits_ = nullptr;
    Buffer* summary_places_ = nullptr;
    /// These two are by bit.
    Buffer* positions_ = nullptr;
    Buffer* nears_ = nullptr;
};

}  // namespace concord::network
