// No two threads ever write to one neuron: each synapse is run by the owner of the neuron that it writes to.
#include <algorithm>
#include <limits>

#include "core/network/run/marks.hpp"
#include "core/network/run/scope.hpp"
#include "core/network/run/stages.hpp"

namespace concord::network {
namespace {

/// A pathway, as one kernel sees it.
class Pathway {
public:
    Pathway(Store& store, const SpikeQueue& queue, int operation, int lanes)
        : writer(store, operation, lanes, store.model().schedule[operation].formulas()),
          rows(store.network().rows_of(operation)),
          queue_(queue, writer),
          far_(store.lent(rows.far)),
          slots_(rows.slots.empty() ? nullptr : &store.lent(rows.slots)) {}

    /// Calls `visit(neuron, segment)` for each segment that a spike reaches in this step, from the neurons of
    /// [`least`, `end`). This block takes every `stride`-th spike of a list.
    void for_each_segment(Term least, Term end, int stride, const std::function<void(Term, Term)>& visit) {
        kernel::Builder& builder = writer.builder();
        const Range& near = writer.store().model().populations[writer.operation().population].end(rows.near);
        const Term first = writer.number(near.first);
        const Term kinds = writer.number(static_cast<int>(rows.delays.size()));
        least = maximum(least, first);
        end = minimum(end, writer.number(near.end()));
        const Term step = stride == 1 ? builder.integer(1) : writer.number(stride);
        writer.repeat(kinds, [&](Term age) {
            const Term rank = kinds - 1 - age;
            const Term row = queue_.row(writer.load(writer.store().lent(rows.delays), rank));
            // Each delay starts at another block, since most lists are short.
            const Term turned = builder.block() + age;
            writer.repeat(queue_.parts(), [&](Term part) {
                writer.stride(turned - turned / step * step, step, queue_.count(row, part), [&](Term k) {
                    const Term neuron = queue_.neuron(row, part, k);
                    writer.when(both(least <= neuron, neuron < end), [&] {
                        find_segment(neuron - first, rank, kinds, [&](Term segment) { visit(neuron, segment); });
                    });
                });
            });
        });
    }

    void run_synapse(Term near, Term position) {
        Scope scope(writer, slots_ == nullptr ? position : writer.load(*slots_, position));
        scope.set_end(rows.near, near);
        scope.set_end(opposite(rows.near), writer.load(far_, position));
        scope.apply(writer.operation().writes);
    }

    /// The next delay's segment follows this one, and will be wanted in a later step.
    void prefetch_after(Term end) {
        if (rows.delays.size() == 1) return;
        for (const int ahead : {15, 31}) writer.builder().prefetch(writer.use(far_), end + ahead);
    }

    /// Enough of a segment for the processor to see that the rest follows.
    void prefetch_start(Term first, Term end) {
        writer.repeat(minimum((end - first + 30) / 16, 8), [&](Term line) {
            for (Buffer* list : {&far_, slots_}) {
                if (list != nullptr) writer.builder().prefetch(writer.use(*list), first + line * 16);
            }
        });
    }

    /// Where they lie scattered, the variables of a vector of synapses that will soon be run.
    void prefetch_variables(Term first, Term end) {
        if (slots_ == nullptr) return;
        const Model& model = writer.store().model();
        for (int lane = 0; lane < writer.lanes(); ++lane) {
            const Term slot = writer.load(*slots_, minimum(first + lane, end - 1));
            for (const int id : model.graph->reach(writer.operation().formulas())) {
                const Node& node = (*model.graph)[id];
                const bool is_read = node.kind == Kind::Variable || node.kind == Kind::Elapsed;
                if (is_read && node.side == Side::Own && (node.dependence & OnElement) != 0)
                    writer.builder().prefetch(writer.use(writer.store().variable(static_cast<int>(node.index))), slot);
            }
        }
    }

    Writer writer;
    const Rows& rows;

private:
    void find_segment(Term row, Term rank, Term kinds, const std::function<void(Term)>& visit) {
        if (rows.first_segments.empty()) return visit(row * kinds + rank);
        Buffer& firsts = writer.store().lent(rows.first_segments);
        Buffer& ranks = writer.store().lent(rows.ranks);
        const Term end = writer.load(firsts, row + 1);
        const Term segment = writer.search(ranks, writer.load(firsts, row), end, rank, rows.delays.size());
        writer.when(segment < end,
                    [&] { writer.when(equal(writer.load(ranks, segment), rank), [&] { visit(segment); }); });
    }

    SpikeQueue::View queue_;
    Buffer& far_;
    Buffer* slots_;
};

/// In synapses.
constexpr int prefetch_distance = 16;
constexpr int everyone = std::numeric_limits<int>::max();

/// Each segment cut where its far neurons pass from one part to the next.
std::vector<int> starts_by_part(const Rows& rows, Share share) {
    std::vector<int> starts;
    starts.reserve(rows.starts.size() * share.parts);
    for (std::size_t segment = 0; segment + 1 < rows.starts.size(); ++segment) {
        auto next = rows.far.begin() + rows.starts[segment];
        for (int part = 0; part < share.parts; ++part) {
            next = std::lower_bound(next, rows.far.begin() + rows.starts[segment + 1], part * share.slab);
            starts.push_back(static_cast<int>(next - rows.far.begin()));
        }
    }
    starts.push_back(rows.starts.back());
    return starts;
}

Share share_of_owners(const Store& store, int operation) {
    const Operation& pathway = store.model().schedule[operation];
    const Side owner = store.network().owner_of(pathway);
    if (owner == Side::Own) return {1, everyone};
    const Rows& rows = store.network().rows_of(operation);
    const int group = store.model().populations[pathway.population].end(owner).population;
    int parts =
        std::max(store.share(group).parts, store.tuning().parts_for(0.2 * static_cast<double>(rows.far.size())));
    if (owner != rows.near)
        parts = static_cast<int>(std::min<std::size_t>(parts, 1 + (rows.far.size() + (1 << 20)) / rows.starts.size()));
    return Tuning::split(store.network().sizes[group], parts);
}

/// Gathering and scattering cost more than a few operations save.
bool gains_from_vectors(const Store& store, int operation) {
    const Model& model = store.model();
    const Operation& pathway = model.schedule[operation];
    const Rows& rows = store.network().rows_of(operation);
    const bool is_safe = model.conflicts(pathway) == Conflicts::None ||
                         (store.network().owner_of(pathway) == opposite(rows.near) && !rows.has_repeats);
    const std::vector<int> nodes = model.graph->reach(pathway.formulas());
    return is_safe && rows.far.size() >= 4 * rows.starts.size() && std::any_of(nodes.begin(), nodes.end(), [&](int id) {
               const Node& node = (*model.graph)[id];
               return (node.dependence & OnElement) != 0 &&
                      (node.op > Op::Sqrt || node.kind == Kind::Uniform || node.kind == Kind::Normal);
           });
}

Stage processor_stage(Store& store, const SpikeQueue& queue, int operation) {
    const int lanes = gains_from_vectors(store, operation) ? std::min(store.tuning().lanes, 8) : 1;
    Pathway pathway(store, queue, operation, lanes);
    Writer& writer = pathway.writer;
    kernel::Builder& builder = writer.builder();
    const Share share = share_of_owners(store, operation);
    const bool is_cut = share.parts > 1 && store.network().owner_of(writer.operation()) != pathway.rows.near;
    Buffer& starts = is_cut ? store.integers(starts_by_part(pathway.rows, share)) : store.lent(pathway.rows.starts);
    const Term cuts = writer.number(is_cut ? share.parts : 1);
    const Term cut = builder.block() * writer.number(is_cut ? 1 : 0);
    const Term slab = writer.number(is_cut || share.parts == 1 ? everyone : share.slab);
    const Term least = (builder.block() - cut) * slab;
    const auto for_each_stretch = [&](const std::function<void(Term, Term, Term)>& visit) {
        pathway.for_each_segment(least, least + slab, 1, [&](Term neuron, Term segment) {
            visit(neuron, writer.load(starts, segment * cuts + cut), writer.load(starts, segment * cuts + cut + 1));
        });
    };
    // All of a step's misses of the cache are then under way at once.
    if (pathway.rows.delays.size() == 1)
        for_each_stretch([&](Term, Term first, Term end) { pathway.prefetch_start(first, end); });
    for_each_stretch([&](Term neuron, Term first, Term end) {
        pathway.prefetch_after(end + (end - first) * (cuts - 1));
        writer.repeat((end - first + (lanes - 1)) / lanes, [&](Term vector) {
            pathway.prefetch_variables(first + vector * lanes + prefetch_distance, end);
            if (lanes == 1) return pathway.run_synapse(neuron, first + vector);
            const Term position = first + vector * lanes + builder.lane();
            writer.when(position < end, [&] { pathway.run_synapse(neuron, position); });
        });
    });
    return writer.finish(share.parts);
}

/// A block takes a spike, and its lanes the synapses.
Stage spreading_stage(Store& store, const SpikeQueue& queue, int operation,
                      const std::function<void(Pathway&, Term, Term)>& visit) {
    Pathway pathway(store, queue, operation, store.tuning().lanes);
    Writer& writer = pathway.writer;
    kernel::Builder& builder = writer.builder();
    Buffer& starts = store.lent(pathway.rows.starts);
    pathway.for_each_segment(
        builder.integer(0), builder.integer(everyone), store.tuning().spike_blocks, [&](Term neuron, Term segment) {
            writer.stride(writer.load(starts, segment) + builder.lane(), builder.integer(writer.lanes()),
                          writer.load(starts, segment + 1), [&](Term position) { visit(pathway, neuron, position); });
        });
    return writer.finish(store.tuning().spike_blocks);
}

}  // namespace

std::vector<Stage> pathway_stages(Store& store, const SpikeQueue& queue, int operation) {
    if (store.tuning().is_processor) return {processor_stage(store, queue, operation)};
    if (store.model().conflicts(store.model().schedule[operation]) == Conflicts::None) {
        return {spreading_stage(store, queue, operation, [](Pathway& pathway, Term neuron, Term position) {
            pathway.run_synapse(neuron, position);
        })};
    }
    const Marks marks(store, operation);
    Stage marking = spreading_stage(
        store, queue, operation, [&](Pathway& pathway, Term, Term position) { marks.set(pathway.writer, position); });
    Pathway pathway(store, queue, operation, store.tuning().lanes);
    const std::size_t blocks =
        marks.take_all(pathway.writer, [&](Term near, Term position) { pathway.run_synapse(near, position); });
    return {std::move(marking), pathway.writer.finish(blocks)};
}

}  // namespace concord::network
