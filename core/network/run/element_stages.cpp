// The operations that go through elements: all of a population, those that spiked, or those that are recorded.
#include <algorithm>

#include "core/network/run/chance.hpp"
#include "core/network/run/scope.hpp"
#include "core/network/run/stages.hpp"

namespace concord::network {
namespace {

using Body = std::function<void(Scope&)>;

std::vector<int> random_nodes(const Operation& operation) {
    Exprs formulas{operation.threshold};
    for (const Write& write : operation.writes) formulas.push_back(write.value);
    std::vector<int> nodes;
    if (!formulas.back()) return nodes;
    const Graph& graph = *formulas.back().graph;
    for (const int id : graph.reach(formulas)) {
        const Node& node = graph[id];
        if ((node.kind == Kind::Uniform || node.kind == Kind::Normal) && (node.dependence & OnElement) != 0)
            nodes.push_back(id);
    }
    return nodes;
}

/// Makes a tile's random numbers first, four from each draw.
void visit_tiles(Writer& writer, Term first, Term count, Term size, const std::vector<int>& random, const Body& body) {
    kernel::Builder& builder = writer.builder();
    const int lanes = writer.lanes();
    const int scratch = builder.shared(writer.store().real(), static_cast<int>(random.size()) * tile_size);
    writer.repeat((count + (tile_size - 1)) / tile_size, [&](Term tile) {
        const Term start = first + tile * tile_size;
        writer.repeat(builder.integer(draws_in_tile / lanes), [&](Term vector) {
            const Term place = vector * lanes + builder.lane();
            for (int k = 0; k < std::ssize(random); ++k) {
                const std::array numbers = draw_four(writer, random[k], start / 4 + place);
                for (int word = 0; word < 4; ++word)
                    builder.store_shared(scratch, place + (k * tile_size + word * draws_in_tile), numbers.at(word));
            }
        });
        writer.repeat(builder.integer(tile_size / lanes), [&](Term vector) {
            const Term place = vector * lanes + builder.lane();
            const Term element = start + place;
            Scope scope(writer, element, element < size);
            for (int k = 0; k < std::ssize(random); ++k)
                scope.set_node(random[k], builder.load_shared(scratch, place + k * tile_size));
            body(scope);
        });
    });
}

/// Gives the number of blocks. A processor's vectors run on into the padding.
std::size_t visit_all(Writer& writer, int size, Share share, const Body& body, const std::vector<int>& random = {}) {
    kernel::Builder& builder = writer.builder();
    const int lanes = writer.lanes();
    const Term end = writer.number(size);
    if (!writer.store().tuning().is_processor) {
        writer.when(builder.item() < end, [&] {
            Scope scope(writer, builder.item());
            body(scope);
        });
        return (static_cast<std::size_t>(size) + lanes - 1) / lanes;
    }
    const Term slab = writer.number(share.slab);
    const Term first = builder.block() * slab;
    const Term count = minimum(slab, end - first);
    if (!random.empty()) {
        visit_tiles(writer, first, count, end, random, body);
        return share.parts;
    }
    writer.repeat((count + (lanes - 1)) / lanes, [&](Term vector) {
        const Term element = first + vector * lanes + builder.lane();
        Scope scope(writer, element, element < end);
        body(scope);
    });
    return share.parts;
}

/// For synapses that write to neurons: one at a time, by number.
Stage serial_stage(Store& store, int operation) {
    const Operation& each = store.model().schedule[operation];
    std::vector<int> slots(store.network().sizes[each.population]);
    for (int slot = 0; slot < std::ssize(slots); ++slot) slots[store.network().number_of(each.population, slot)] = slot;
    Writer writer(store, operation, 1, each.formulas());
    writer.repeat(writer.number(static_cast<int>(slots.size())),
                  [&](Term number) { Scope(writer, writer.load(store.integers(slots), number)).apply(each.writes); });
    return writer.finish(1);
}

}  // namespace

Stage each_stage(Store& store, const SpikeQueues& queues, int operation) {
    const Operation& each = store.model().schedule[operation];
    const bool is_synapses = store.model().populations[each.population].is_synapses();
    if (is_synapses && store.model().conflicts(each) != Conflicts::None) return serial_stage(store, operation);

    const bool is_processor = store.tuning().is_processor;
    const int size = store.network().sizes[each.population];
    Writer writer(store, operation, store.tuning().lanes, each.formulas());
    kernel::Builder& builder = writer.builder();
    const Term part = is_processor ? builder.block() : builder.integer(0);
    const Term end = writer.number(size);
    std::optional<SpikeQueue::View> queue;
    if (each.threshold) {
        queue.emplace(queues.at(each.population), writer);
        writer.when(equal(is_processor ? builder.integer(0) : builder.item(), 0), [&] { queue->clear_next(part); });
    }
    const auto update = [&](Scope& scope) {
        const Term crosses = queue ? scope.evaluate(each.threshold) : Term{};
        scope.apply(each.writes);
        if (!queue) return;
        writer.when(crosses, [&] {
            writer.when(scope.element() < end, [&] {
                Scope(scope).apply(each.on_spike, static_cast<int>(each.writes.size()));
                queue->add(part, scope.element());
            });
        });
    };
    return writer.finish(
        visit_all(writer, size, store.share(each.population), update,
                  is_synapses || writer.store().model().copies > 1 ? std::vector<int>{} : random_nodes(each)));
}

Stage shared_stage(Store& store, int operation) {
    const Operation& shared = store.model().schedule[operation];
    Writer writer(store, operation, 1, shared.formulas());
    Scope(writer, writer.builder().integer(0)).apply(shared.writes);
    return writer.finish(1);
}

Stage generate_stage(Store& store, const SpikeQueue& queue, int operation) {
    const std::vector<Spike>& spikes =
        store.model().populations[store.model().schedule[operation].population].given_spikes;
    std::vector<int> steps(spikes.size());
    std::vector<int> neurons(spikes.size());
    for (std::size_t k = 0; k < spikes.size(); ++k)
        std::tie(steps[k], neurons[k]) = std::pair{spikes[k].step, spikes[k].index};
    Buffer& sorted = store.integers(std::move(steps));
    Writer writer(store, operation, store.tuning().is_processor ? 1 : store.tuning().lanes);
    kernel::Builder& builder = writer.builder();
    SpikeQueue::View view(queue, writer);
    const Term zero = builder.integer(0);
    writer.when(equal(builder.lane(), 0), [&] { view.clear_next(zero); });
    const Term count = writer.number(static_cast<int>(spikes.size()));
    const Term first = writer.search(sorted, zero, count, writer.step(), spikes.size());
    const Term end = writer.search(sorted, first, count, writer.step() + 1, spikes.size());
    writer.stride(first + builder.lane(), builder.integer(writer.lanes()), end,
                  [&](Term k) { view.add(zero, writer.load(store.integers(neurons), k)); });
    return writer.finish(1);
}

Stage reset_stage(Store& store, const SpikeQueue& queue, int operation) {
    const Operation& reset = store.model().schedule[operation];
    const Tuning& tuning = store.tuning();
    Writer writer(store, operation, tuning.is_processor ? 1 : tuning.lanes, reset.formulas());
    kernel::Builder& builder = writer.builder();
    const SpikeQueue::View view(queue, writer);
    const Term zero = builder.integer(0);
    const Term part = tuning.is_processor ? builder.block() : zero;
    const Term row = view.row(zero);
    const Term stride = tuning.is_processor ? builder.integer(1) : writer.number(tuning.spike_blocks * tuning.lanes);
    writer.stride(tuning.is_processor ? zero : builder.item(), stride, view.count(row, part),
                  [&](Term k) { Scope(writer, view.neuron(row, part, k)).apply(reset.writes); });
    return writer.finish(tuning.is_processor ? queue.parts() : tuning.spike_blocks);
}

Stage sum_stage(Store& store, int operation) {
    const Operation& sum = store.model().schedule[operation];
    const Rows& rows = store.network().rows_of(operation);
    const Range& range = store.model().populations[sum.population].end(sum.side);
    const bool is_serial = store.model().conflicts(sum) == Conflicts::Anywhere;
    Writer writer(store, operation, store.tuning().is_processor || is_serial ? 1 : store.tuning().lanes,
                  sum.formulas());
    Buffer& starts = store.lent(rows.starts);
    const auto add_up = [&](Term row) {
        const Term neuron = row + writer.number(range.first);
        const Term first = writer.load(starts, row);
        const Terms total = writer.builder().sum(writer.load(starts, row + 1) - first, store.real(), 1, [&](Term k) {
            Scope synapse(writer, rows.slots.empty() ? first + k : writer.load(store.lent(rows.slots), first + k));
            synapse.set_end(sum.side, neuron);
            synapse.set_end(opposite(sum.side), writer.load(store.lent(rows.far), first + k));
            return Terms{synapse.evaluate(sum.writes[0].value)};
        });
        writer.put(store.variable(sum.writes[0].variable), neuron, total[0]);
        writer.note_fault(select(equal(total[0], total[0]), writer.builder().integer(-1), 0), neuron);
    };
    if (is_serial) {
        writer.repeat(writer.number(range.size), add_up);
        return writer.finish(1);
    }
    const Share share =
        Tuning::split(range.size, store.tuning().parts_for(16.0 * static_cast<double>(rows.far.size())));
    return writer.finish(visit_all(writer, range.size, share, [&](Scope& scope) { add_up(scope.element()); }));
}

Stage record_stage(Store& store, int operation, std::span<Buffer* const> outputs) {
    const Model& model = store.model();
    const int monitor = model.schedule[operation].monitor;
    const Selection& chosen = store.network().recorded[monitor];
    Exprs values(outputs.size());
    for (std::size_t k = 0; k < outputs.size(); ++k)
        values[k] = model.channels[model.monitors[monitor].first_channel + k].value;
    const bool is_run = chosen.list.empty() && chosen.step == 1;
    std::vector<int> list(is_run ? 0 : padded(chosen.count));
    for (int k = 0; !is_run && k < chosen.count; ++k) list[k] = chosen[k];

    Writer writer(store, operation, store.tuning().lanes, values);
    const Term first = writer.number(chosen.first);
    // Neighbouring lanes write neighbouring places of a row.
    const Term row = writer.builder().turn() * writer.number(chosen.count);
    const Share share = Tuning::split(chosen.count, store.tuning().parts_for(8.0 * chosen.count));
    return writer.finish(visit_all(writer, chosen.count, share, [&](Scope& column) {
        Scope scope(writer, is_run ? first + column.element() : writer.load(store.integers(list), column.element()));
        for (std::size_t k = 0; k < outputs.size(); ++k)
            writer.put(*outputs[k], row + column.element(), scope.evaluate(values[k]));
    }));
}

}  // namespace concord::network
