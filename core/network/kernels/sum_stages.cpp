// A summed variable: each neuron adds up a term of its synapses, in their order.
#include <algorithm>

#include "core/network/kernels/mapping.hpp"
#include "core/network/kernels/stages.hpp"

namespace concord::network {
namespace {

class RowSums {
public:
    RowSums(Store& store, int operation)
        : store_(store),
          operation_(operation),
          sum_(store.model().schedule[operation]),
          rows_(store.network().rows_of(operation)),
          range_(store.model().populations[sum_.population].end(sum_.side)),
          starts_(store.lent(rows_.starts)),
          far_(store.lent(rows_.far)),
          slots_(rows_.slots.empty() ? nullptr : &store.lent(rows_.slots)) {
        for (int row = 0; row < range_.size; ++row)
            longest_ = std::max(longest_, rows_.starts[row + 1] - rows_.starts[row]);
        // Where a row is too long for one launch, its sum so far waits here for the next.
        if (longest_ > limit()) partial_ = &store.blank(store.real(), padded(range_.size));
    }

    Stages stages() const {
        Stages stages;
        const bool is_serial = store_.model().conflicts(sum_) == Conflicts::Anywhere;
        for (int first = 0; first < range_.size;) {
            int end = is_serial ? first + 1 : range_.size;
            while (end < range_.size && rows_.starts[end + 1] - rows_.starts[first] <= limit()) ++end;
            const int loop_length = is_serial ? rows_.starts[end] - rows_.starts[first] : longest_;
            for (std::int64_t skipped = 0; skipped == 0 || skipped < loop_length; skipped += limit()) {
                stages.push_back(
                    stage({first, end}, is_serial, static_cast<int>(skipped), loop_length - skipped <= limit()));
                stages.back().longest_loop = std::clamp(loop_length, 1, limit());
            }
            first = end;
        }
        for (Stage& stage : stages) stage.stands_alone = stages.size() > 1;
        return stages;
    }

private:
    int limit() const { return store_.tuning().serial_limit; }

    void add_up(Writer& writer, Term row, int skipped, bool is_last) const {
        const Term neuron = row + writer.number(range_.first);
        const Term first = writer.load(starts_, row) + writer.number(skipped);
        const Term count = minimum(maximum(writer.load(starts_, row + 1) - first, 0), limit());
        const Term before = skipped > 0 ? writer.load(*partial_, row) : writer.real(0);
        const Term total = writer.builder().loop(count, {before}, [&](Term k, const Terms& so_far) {
            Scope synapse(writer, slots_ == nullptr ? first + k : writer.load(*slots_, first + k));
            synapse.set_end(sum_.side, neuron);
            synapse.set_end(opposite(sum_.side), writer.load(far_, first + k));
            return Terms{so_far[0] + synapse.evaluate(sum_.writes[0].value)};
        })[0];
        if (!is_last) return writer.put(*partial_, row, total);
        writer.put(store_.variable(sum_.writes[0].variable), neuron, total);
        writer.note_fault(select(equal(total, total), writer.builder().integer(-1), 0), neuron);
    }

    Stage stage(Interval rows, bool is_serial, int skipped, bool is_last) const {
        Writer writer(store_, operation_, 1, sum_.formulas());
        writer.stage().names_neurons = true;
        if (is_serial) {
            const Term first = writer.number(rows.first);
            writer.repeat(writer.number(rows.size()), [&](Term k) { add_up(writer, first + k, skipped, is_last); });
            return writer.finish(1);
        }
        const Share share =
            Tuning::split(range_.size, store_.tuning().parts_for(16.0 * static_cast<double>(rows_.far.size())));
        return writer.finish(store_.mapping().for_elements(
            writer, range_.size, share, {}, [&](Scope& row) { add_up(writer, row.element(), skipped, is_last); }));
    }

    Store& store_;
    int operation_;
    const Operation& sum_;
    const Rows& rows_;
    const Range& range_;
    Buffer& starts_;
    Buffer& far_;
    Buffer* slots_;
    int longest_ = 0;
    Buffer* partial_ = nullptr;
};

}  // namespace

Stages sum_stages(Store& store, int operation) {
    return RowSums(store, operation).stages();
}

}  // namespace concord::network
