#include "core/arrays/kernels/lane_scan.hpp"

namespace concord::arrays {
namespace {

using kernel::Term;
using kernel::Terms;

/// A gap after so many elements keeps lanes that are `lane_elements` apart in different banks.
constexpr int bank_count = 32;

Term with_gaps(Term position) {
    return position + position / bank_count;
}

}  // namespace

LaneScan::LaneScan(kernel::Builder& builder, const Accumulator& accumulator, int lane_elements)
    : builder_(builder),
      accumulator_(accumulator),
      lanes_(builder.kernel().block_size),
      subgroup_(builder.kernel().subgroup()) {
    if (subgroup_ < lanes_) subgroup_totals_ = builder.shared(accumulator.type, lanes_ / subgroup_);
    const int size = lanes_ * lane_elements;
    if (lane_elements > 1) run_ = builder.shared(accumulator.type, size + size / bank_count);
}

LaneScan::Totals LaneScan::scan(Term value) const {
    const Term identity = accumulator_.identity(builder_);
    for (int distance = 1; distance < subgroup_; distance *= 2)
        value = accumulator_.combined(shuffle_up(value, distance, identity), value);
    const Term before = shuffle_up(value, 1, identity);
    if (subgroup_ == lanes_) return {before, value, shuffle_last(value)};

    const Term own = builder_.lane() / subgroup_;
    builder_.when(equal(builder_.lane() - own * subgroup_, subgroup_ - 1), {}, [&] {
        builder_.store_shared(subgroup_totals_, own, value);
        return Terms{};
    });
    builder_.barrier();
    Term earlier = identity;
    Term all = identity;
    for (int other = 0; other < lanes_ / subgroup_; ++other) {
        earlier = select(equal(own, other), all, earlier);
        all = accumulator_.combined(all, builder_.load_shared(subgroup_totals_, builder_.integer(other)));
    }
    builder_.barrier();
    return {accumulator_.combined(earlier, before), accumulator_.combined(earlier, value), all};
}

Term LaneScan::from_last_lane(Term value) const {
    if (subgroup_ == lanes_) return shuffle_last(value);
    const Term first = builder_.integer(0);
    builder_.when(equal(builder_.lane(), lanes_ - 1), {}, [&] {
        builder_.store_shared(subgroup_totals_, first, value);
        return Terms{};
    });
    builder_.barrier();
    const Term taken = builder_.load_shared(subgroup_totals_, first);
    builder_.barrier();
    return taken;
}

LaneScan::Run LaneScan::scan_run(const Terms& elements, Term carry, bool is_exclusive) const {
    const auto count = static_cast<int>(elements.size());
    if (count == 1) {
        const Totals totals = scan(elements[0]);
        return {{accumulator_.combined(carry, is_exclusive ? totals.before : totals.through)},
                accumulator_.combined(carry, totals.all)};
    }
    // Each lane takes neighbouring elements back out, and scans those by itself.
    const auto spread = [&](int k) { return with_gaps(builder_.lane() + k * lanes_); };
    const auto together = [&](int k) { return with_gaps(builder_.lane() * count + k); };
    for (int k = 0; k < count; ++k) builder_.store_shared(run_, spread(k), elements[k]);
    builder_.barrier();
    Terms own{accumulator_.identity(builder_)};
    for (int k = 0; k < count; ++k)
        own.push_back(accumulator_.combined(own.back(), builder_.load_shared(run_, together(k))));
    const Totals totals = scan(own.back());
    const Term start = accumulator_.combined(carry, totals.before);
    for (int k = 0; k < count; ++k)
        builder_.store_shared(run_, together(k), accumulator_.combined(start, own[is_exclusive ? k : k + 1]));
    builder_.barrier();
    Run run{Terms(count), accumulator_.combined(carry, totals.all)};
    for (int k = 0; k < count; ++k) run.results[k] = builder_.load_shared(run_, spread(k));
    return run;
}

}  // namespace concord::arrays
