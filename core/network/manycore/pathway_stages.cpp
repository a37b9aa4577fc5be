// A spike's synapses are shared among a team of work items. What they do to a neuron is left for that neuron's own work
// item: as a count where all do the same, and otherwise as marks. So no result depends on the order of work items.
#include <algorithm>
#include <bit>

#include "core/network/kernels/pathway.hpp"
#include "core/network/manycore/manycore.hpp"
#include "core/network/manycore/marks.hpp"
#include "core/network/manycore/messages.hpp"

namespace concord::network {
namespace {

class Spreading {
public:
    Spreading(Store& store, const SpikeQueue& queue, int operation)
        : store_(store),
          queue_(queue),
          operation_(operation),
          pathway_(store.model().schedule[operation]),
          buffers_(store, operation),
          owner_(store.network().owner_of(pathway_)),
          owners_(owners_of(store, operation)) {}

    Stages stages() const {
        if (store_.model().conflicts(pathway_) == Conflicts::None)
            return {spread(pathway_.writes, [&](Pathway& at, Term near, Term position) {
                at.synapse(near, position).apply(pathway_.writes);
            })};
        const std::optional<Messages> messages = Messages::of(store_.model(), pathway_, owner_);
        if (!messages) return by_whole_synapses();
        const int longest = messages->formulas.empty() ? most_of_one_owner() : 0;
        return messages->formulas.empty() && longest <= store_.tuning().serial_limit ? by_counts(*messages, longest)
                                                                                     : by_messages(*messages);
    }

private:
    struct Teams {
        int size;
        /// The delays that are served at once, and the teams for each.
        int delays;
        int for_each_delay;
    };

    /// About a work item for each synapse of a spike, and teams enough for a step in which one neuron in 16 spikes.
    Teams teams() const {
        const device::Shape& shape = store_.tuning().shape;
        const Rows& rows = buffers_.rows;
        const std::size_t items =
            is_small(store_) ? shape.group_size : std::max<std::size_t>(shape.resident_items / 4, 64);
        const std::size_t mean_length = rows.far.size() / std::max<std::size_t>(rows.starts.size() - 1, 1);
        const std::size_t size =
            shape.is_gpu() ? std::min(std::bit_ceil(std::max<std::size_t>(mean_length, 4)), std::bit_floor(items)) : 1;
        const std::size_t delays = std::min(rows.delays.size(), items / size);
        const std::size_t neurons = store_.model().populations[pathway_.population].end(rows.near).size;
        const std::size_t wanted = std::max(neurons / 16, std::min<std::size_t>(neurons, 32));
        return {static_cast<int>(size), static_cast<int>(delays),
                static_cast<int>(std::clamp<std::size_t>(wanted, 1, items / size / delays))};
    }

    Stage spread(const Writes& writes, const std::function<void(Pathway&, Term near, Term position)>& visit) const {
        Pathway pathway(store_, queue_, buffers_, operation_, 1);
        Writer& writer = pathway.writer;
        const Teams chosen = teams();
        const Term item = writer.builder().block();
        const Term size = writer.number(chosen.size);
        const Term each = writer.number(chosen.for_each_delay);
        const Term team = item / size;
        Buffer& starts = store_.lent(buffers_.rows.starts);
        writer.stride(team / each, writer.number(chosen.delays), pathway.kinds_of_delay(), [&](Term rank) {
            pathway.for_each_segment(rank, writer.builder().integer(0), {modulo(team, each), each},
                                     pathway.near_range(), [&](Term near, Term segment) {
                                         writer.stride(writer.load(starts, segment) + modulo(item, size), size,
                                                       writer.load(starts, segment + 1),
                                                       [&](Term position) { visit(pathway, near, position); });
                                     });
        });
        const int items = chosen.size * chosen.delays * chosen.for_each_delay;
        writer.stage().writes = writes;
        writer.stage().longest_loop = static_cast<int>(buffers_.rows.far.size() / items) + 1;
        return writer.finish(items);
    }

    /// Calls `body` for each owner. Its work item has the neuron's number, so that it can join the neuron's update.
    Stage finish_for_owners(Writer& writer, int longest_loop,
                            const std::function<void(Term neuron, Term owner)>& body) const {
        const Term neuron = writer.builder().block();
        const Term owner = neuron - writer.number(owners_.first);
        writer.when(is_within(owner, writer.number(owners_.size)), [&] { body(neuron, owner); });
        writer.stage().longest_loop = longest_loop;
        return writer.finish(owners_.end());
    }

    /// It applies `Messages::at_owner`.
    void prepare_for_messages(Writer& writer, const Messages& messages) const {
        writer.allow_deferring();
        writer.stage().writes = messages.at_owner;
        writer.stage().names_neurons = true;
    }

    Scope scope_of_owner(Writer& writer, Term neuron) const {
        Scope scope(writer, neuron);
        scope.set_end(owner_, neuron);
        return scope;
    }

    int most_of_one_owner() const {
        const Rows& rows = buffers_.rows;
        std::vector<int> counts(owners_.size);
        rows.for_each_segment([&](int near, int /*rank*/, int segment) {
            for (int position = rows.starts[segment]; position < rows.starts[segment + 1]; ++position)
                ++counts[owner_ == rows.near ? near : rows.far[position] - owners_.first];
        });
        return std::ranges::max(counts);
    }

    Stages by_counts(const Messages& messages, int longest) const {
        Buffer& counts = store_.zeros(owners_.end());
        Stage counting = spread(messages.own, [&](Pathway& at, Term near, Term position) {
            at.synapse(near, position).apply(messages.own);
            at.writer.atomic_add(counts, owner_ == buffers_.rows.near ? near : at.writer.load(buffers_.far, position),
                                 at.writer.builder().integer(1));
        });
        Writer writer(store_, operation_, 1, pathway_.formulas());
        prepare_for_messages(writer, messages);
        return {std::move(counting), finish_for_owners(writer, longest, [&](Term neuron, Term /*owner*/) {
                    const Term count = writer.load(counts, neuron);
                    writer.when(0 < count, [&] { writer.put(counts, neuron, writer.builder().integer(0)); });
                    // One at a time, as the CPU rounds them.
                    writer.repeat(count, [&](Term) { scope_of_owner(writer, neuron).apply(messages.at_owner); });
                })};
    }

    /// Adds the stages in which the owners take their marks. `stage` makes one for some of each owner's synapses.
    void add_taking(const Marks& marks, Stages& stages,
                    const std::function<Stage(int skipped, int count)>& stage) const {
        const int count = std::max(store_.tuning().serial_limit / Marks::summary_bits, 1) * Marks::summary_bits;
        for (std::int64_t skipped = 0; skipped < marks.longest(); skipped += count) {
            stages.push_back(stage(static_cast<int>(skipped), count));
            stages.back().stands_alone = marks.longest() > count;
        }
    }

    Stages by_messages(const Messages& messages) const {
        const Marks marks(store_, operation_, false);
        std::vector<Buffer*> said(messages.formulas.size());
        for (Buffer*& values : said) values = &store_.blank(store_.real(), marks.bit_count());
        Stages stages{spread(messages.own, [&](Pathway& at, Term near, Term position) {
            Scope synapse = at.synapse(near, position);
            const Term bit = marks.set(at.writer, position);
            for (std::size_t k = 0; k < said.size(); ++k) {
                const Term value = synapse.evaluate(messages.formulas[k]);
                at.writer.put(*said[k], bit,
                              value.type() == kernel::Type::Bool ? select(value, at.writer.real(1), 0) : value);
            }
            synapse.apply(messages.own);
        })};
        add_taking(marks, stages, [&](int skipped, int count) {
            Writer writer(store_, operation_, 1, pathway_.formulas());
            prepare_for_messages(writer, messages);
            return finish_for_owners(writer, std::min(marks.longest(), count), [&](Term neuron, Term owner) {
                marks.take(writer, owner, skipped, count, [&](Term bit) {
                    Scope scope = scope_of_owner(writer, neuron);
                    for (std::size_t k = 0; k < said.size(); ++k) {
                        const Term value = writer.load(*said[k], bit);
                        scope.set_node(messages.formulas[k].id,
                                       messages.formulas[k].node().is_condition ? 0 < value : value);
                    }
                    scope.apply(messages.at_owner);
                });
            });
        });
        return stages;
    }

    Stages by_whole_synapses() const {
        const Marks marks(store_, operation_, true);
        Stages stages{spread({}, [&](Pathway& at, Term /*near*/, Term position) { marks.set(at.writer, position); })};
        add_taking(marks, stages, [&](int skipped, int count) {
            Pathway pathway(store_, queue_, buffers_, operation_, 1);
            pathway.writer.allow_deferring();
            return finish_for_owners(pathway.writer, std::min(marks.longest(), count), [&](Term neuron, Term owner) {
                marks.take(pathway.writer, owner, skipped, count, [&](Term bit) {
                    const auto [near, position] = marks.synapse_of(pathway.writer, bit);
                    Scope synapse = pathway.synapse(near, position);
                    if (owner_ != Side::Own) synapse.set_end(owner_, neuron);
                    synapse.apply(pathway_.writes);
                });
            });
        });
        return stages;
    }

    Store& store_;
    const SpikeQueue& queue_;
    int operation_;
    const Operation& pathway_;
    RowBuffers buffers_;
    Side owner_;
    Range owners_;
};

}  // namespace

Stages Manycore::pathway_stages(Store& store, const SpikeQueue& queue, int operation) const {
    return Spreading(store, queue, operation).stages();
}

}  // namespace concord::network
