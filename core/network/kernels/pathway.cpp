#include "core/network/kernels/pathway.hpp"

namespace concord::network {

RowBuffers::RowBuffers(Store& store, int operation)
    : rows(store.network().rows_of(operation)),
      far(store.lent(rows.far)),
      slots(rows.slots.empty() ? nullptr : &store.lent(rows.slots)) {}

Pathway::Pathway(Store& store, const SpikeQueue& spikes, const RowBuffers& its_buffers, int operation, int lanes)
    : writer(store, operation, lanes, store.model().schedule[operation].formulas()),
      buffers(its_buffers),
      queue_(spikes, writer),
      kinds_(writer.number(static_cast<int>(buffers.rows.delays.size()))) {
    const Range& near = store.model().populations[writer.operation().population].end(buffers.rows.near);
    near_range_ = {writer.number(near.first), writer.number(near.end())};
}

void Pathway::for_each_segment(Term rank, Term part, std::array<Term, 2> first_and_stride, std::array<Term, 2> neurons,
                               const SegmentBody& visit) {
    const Term row = queue_.row(writer.load(writer.store().lent(buffers.rows.delays), rank));
    writer.stride(first_and_stride[0], first_and_stride[1], queue_.count(row, part), [&](Term k) {
        const Term neuron = queue_.neuron(row, part, k);
        writer.when(both(neurons[0] <= neuron, neuron < neurons[1]), [&] {
            find_segment(neuron - near_range_[0], rank, [&](Term segment) { visit(neuron, segment); });
        });
    });
}

Scope Pathway::synapse(Term near, Term position) {
    Scope scope(writer, buffers.slots == nullptr ? position : writer.load(*buffers.slots, position));
    scope.set_end(buffers.rows.near, near);
    scope.set_end(opposite(buffers.rows.near), writer.load(buffers.far, position));
    return scope;
}

void Pathway::find_segment(Term row, Term rank, const std::function<void(Term)>& visit) {
    const Rows& rows = buffers.rows;
    if (rows.first_segments.empty()) return visit(row * kinds_ + rank);
    Buffer& firsts = writer.store().lent(rows.first_segments);
    Buffer& ranks = writer.store().lent(rows.ranks);
    const Term end = writer.load(firsts, row + 1);
    const Term segment = writer.search(ranks, writer.load(firsts, row), end, rank, rows.delays.size());
    writer.when(segment < end, [&] { writer.when(equal(writer.load(ranks, segment), rank), [&] { visit(segment); }); });
}

}  // namespace concord::network
