#include "core/network/run/marks.hpp"

#include <algorithm>
#include <limits>

namespace concord::network {
namespace {

constexpr int word_bits = 32;

struct Segment {
    int neuron;
    int rank;
    int number;
};

/// In the order in which they act.
std::vector<Segment> filled_segments(const Rows& rows, int first_neuron) {
    std::vector<Segment> segments;
    rows.for_each_segment([&](int neuron, int rank, int number) {
        if (rows.starts[number] < rows.starts[number + 1]) segments.push_back({first_neuron + neuron, rank, number});
    });
    std::stable_sort(segments.begin(), segments.end(),
                     [](const Segment& a, const Segment& b) { return a.rank > b.rank; });
    return segments;
}

}  // namespace

Marks::Marks(Store& store, int operation) {
    const Operation& pathway = store.model().schedule[operation];
    const Population& synapses = store.model().populations[pathway.population];
    const Rows& rows = store.network().rows_of(operation);
    const Side side = store.network().owner_of(pathway);
    if (side != Side::Own) owners_ = synapses.end(side).size;
    const std::vector<Segment> segments = filled_segments(rows, synapses.end(rows.near).first);
    const auto for_each = [&](auto visit) {
        for (const Segment& segment : segments) {
            for (int position = rows.starts[segment.number]; position < rows.starts[segment.number + 1]; ++position) {
                const int neuron = side == rows.near ? segment.neuron : rows.far[position];
                visit(side == Side::Own ? 0 : neuron - synapses.end(side).first, segment.neuron, position);
            }
        }
    };
    std::vector<int> next(owners_);
    for_each([&](int owner, int /*near*/, int /*position*/) { ++next[owner]; });
    std::vector<int> first_words(owners_ + 1);
    for (int owner = 0; owner < owners_; ++owner) {
        first_words[owner + 1] = first_words[owner] + (next[owner] + word_bits - 1) / word_bits;
        if (first_words[owner + 1] > std::numeric_limits<int>::max() / word_bits)
            throw ComputeError(synapses.name + " has too many synapses for a GPU; split it, or use the cpu device");
        next[owner] = first_words[owner] * word_bits;
    }
    std::vector<int> bits(rows.far.size());
    std::vector<int> positions(static_cast<std::size_t>(first_words.back()) * word_bits);
    std::vector<int> nears(positions.size());
    for_each([&](int owner, int near, int position) {
        const int bit = bits[position] = next[owner]++;
        positions[bit] = position;
        nears[bit] = near;
    });
    words_ = &store.integers(std::vector<int>(first_words.back()));
    first_words_ = &store.integers(std::move(first_words));
    bits_ = &store.integers(std::move(bits));
    positions_ = &store.integers(std::move(positions));
    nears_ = &store.integers(std::move(nears));
}

void Marks::set(Writer& writer, Term position) const {
    const Term bit = writer.load(*bits_, position);
    // A synapse is reached at most once in a step, so adding never carries.
    const Term mask = kernel::apply(Op::ShiftLeft, {1, kernel::apply(Op::And, {bit, word_bits - 1})});
    writer.builder().atomic_add(writer.use(*words_), bit / word_bits, mask);
}

std::size_t Marks::take_all(Writer& writer, const std::function<void(Term, Term)>& visit) const {
    kernel::Builder& builder = writer.builder();
    const auto take_word = [&](Term place) {
        const Term word = writer.load(*words_, place);
        writer.when(negation(equal(word, 0)), [&] {
            writer.put(*words_, place, builder.integer(0));
            writer.repeat(builder.integer(word_bits), [&](Term k) {
                const Term bit = place * word_bits + k;
                writer.when(equal(kernel::apply(Op::And, {kernel::apply(Op::ShiftRight, {word, k}), 1}), 1),
                            [&] { visit(writer.load(*nears_, bit), writer.load(*positions_, bit)); });
            });
        });
    };
    const Term owner = builder.item();
    writer.when(owner < writer.number(owners_), [&] {
        const Term first = writer.load(*first_words_, owner);
        writer.repeat(writer.load(*first_words_, owner + 1) - first, [&](Term k) { take_word(first + k); });
    });
    return (static_cast<std::size_t>(owners_) + writer.lanes() - 1) / writer.lanes();
}

}  // namespace concord::network
