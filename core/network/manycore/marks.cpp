#include "core/network/manycore/marks.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/network/manycore/bits.hpp"

namespace concord::network {
namespace {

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

Range owners_of(const Store& store, int operation) {
    const Operation& pathway = store.model().schedule[operation];
    const Side side = store.network().owner_of(pathway);
    return side == Side::Own ? Range{.size = 1} : store.model().populations[pathway.population].end(side);
}

Marks::Marks(Store& store, int operation, bool keeps_synapses) {
    const Operation& pathway = store.model().schedule[operation];
    const Population& synapses = store.model().populations[pathway.population];
    const Rows& rows = store.network().rows_of(operation);
    const Side side = store.network().owner_of(pathway);
    const int owners = owners_of(store, operation).size;
    const std::vector<Segment> segments = filled_segments(rows, synapses.end(rows.near).first);
    const auto for_each = [&](auto visit) {
        for (const Segment& segment : segments) {
            for (int position = rows.starts[segment.number]; position < rows.starts[segment.number + 1]; ++position) {
                const int neuron = side == rows.near ? segment.neuron : rows.far[position];
                visit(side == Side::Own ? 0 : neuron - synapses.end(side).first, segment.neuron, position);
            }
        }
    };
    std::vector<int> next(owners);
    for_each([&](int owner, int /*near*/, int /*position*/) { longest_ = std::max(longest_, ++next[owner]); });
    std::vector<int> first_words(owners + 1);
    std::vector<int> first_summaries(owners + 1);
    std::vector<int> summary_places;
    for (int owner = 0; owner < owners; ++owner) {
        const int words = (next[owner] + word_bits - 1) / word_bits;
        first_words[owner + 1] = first_words[owner] + words;
        first_summaries[owner + 1] = first_summaries[owner] + (words + word_bits - 1) / word_bits;
        if (first_words[owner + 1] > std::numeric_limits<int>::max() / word_bits)
            throw ComputeError(synapses.name + " has too many synapses for a GPU; split it, or use the cpu device");
        summary_places.resize(first_words[owner + 1]);
        std::iota(summary_places.end() - words, summary_places.end(), first_summaries[owner] * word_bits);
        next[owner] = first_words[owner] * word_bits;
    }
    bit_count_ = static_cast<std::size_t>(first_words.back()) * word_bits;
    std::vector<int> bits(rows.far.size());
    std::vector<int> positions(keeps_synapses ? bit_count_ : 0);
    std::vector<int> nears(positions.size());
    for_each([&](int owner, int near, int position) {
        const int bit = bits[position] = next[owner]++;
        if (keeps_synapses) std::tie(positions[bit], nears[bit]) = std::pair{position, near};
    });
    words_ = &store.zeros(first_words.back());
    summaries_ = &store.zeros(first_summaries.back());
    first_words_ = &store.integers(std::move(first_words));
    first_summaries_ = &store.integers(std::move(first_summaries));
    bits_ = &store.integers(std::move(bits));
    summary_places_ = &store.integers(std::move(summary_places));
    positions_ = &store.integers(std::move(positions));
    nears_ = &store.integers(std::move(nears));
}

Term Marks::set(Writer& writer, Term position) const {
    const Term bit = writer.load(*bits_, position);
    // A synapse is reached at most once in a step, so adding never carries.
    writer.when(equal(writer.atomic_add(*words_, bit / word_bits, bit_mask(bit)), 0), [&] {
        const Term place = writer.load(*summary_places_, bit / word_bits);
        writer.atomic_add(*summaries_, place / word_bits, bit_mask(place));
    });
    return bit;
}

void Marks::take(Writer& writer, Term owner, int skipped, int count, const std::function<void(Term)>& visit) const {
    const auto take_word = [&](Buffer& words, Term place, const std::function<void(Term)>& body) {
        const Term word = writer.load(words, place);
        writer.when(negation(equal(word, 0)), [&] { writer.put(words, place, writer.builder().integer(0)); });
        for_each_bit(word, {}, [&](Term bit, const Terms&) {
            body(bit);
            return Terms{};
        });
    };
    const Term first = writer.load(*first_summaries_, owner);
    const Term begin = writer.number(skipped / summary_bits);
    const Term end =
        minimum(writer.load(*first_summaries_, owner + 1) - first, begin + writer.number(count / summary_bits));
    writer.stride(begin, writer.builder().integer(1), end, [&](Term summary) {
        take_word(*summaries_, first + summary, [&](Term in_summary) {
            const Term word = writer.load(*first_words_, owner) + summary * word_bits + in_summary;
            take_word(*words_, word, [&](Term bit) { visit(word * word_bits + bit); });
        });
    });
}

std::pair<Term, Term> Marks::synapse_of(Writer& writer, Term bit) const {
    return {writer.load(*nears_, bit), writer.load(*positions_, bit)};
}

}  // namespace concord::network
