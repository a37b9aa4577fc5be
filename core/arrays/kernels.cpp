// The three kinds of array kernel.
#include "core/arrays/job.hpp"
#include "core/arrays/walker.hpp"

namespace concord::arrays {
namespace {

using kernel::Builder;

class KernelWriter {
public:
    explicit KernelWriter(const Design& design)
        : design_(design),
          accumulator_(design.accumulator),
          builder_(kernel::Kernel{.block_size = design.lanes, .is_exact = true}),
          walker_(builder_, design) {
        const int totals = design.strip > 0 ? builder_.shared(accumulator_.type, design.strip) : 0;
        walker_.for_lines([&](const Spot& line) {
            switch (design.kind) {
                case Design::Kind::Map: map(line); break;
                case Design::Kind::Along: along(line); break;
                case Design::Kind::Across: design.strip > 0 ? across_by_rows(line, totals) : across_by_columns(line);
            }
        });
    }

    const kernel::Kernel& kernel() const { return builder_.kernel(); }

private:
    void only_where(Term condition, const std::function<void()>& action) {
        const auto body = [&] {
            action();
            return Terms{};
        };
        condition ? builder_.when(condition, {}, body) : body();
    }

    /// With the lanes that have no element switched off.
    void for_columns(const Spot& from, const std::function<void(const Spot&)>& action) {
        walker_.for_columns(from, {}, [&](const Spot& spot, const Terms&) {
            only_where(spot.is_inside, [&] { action(spot); });
            return Terms{};
        });
    }

    Term is_set(Setting which) const { return 0 < walker_.setting(which); }
    Term element(const Spot& spot) const { return accumulator_.widened(walker_.formula(spot)); }
    Type result_type() const { return design_.operands[ResultOperand].type; }

    void store_result(const Spot& spot, Term total) const {
        walker_.store(spot, ResultOperand, accumulator_.narrowed(total, result_type()));
    }

    Term seed(const Spot& spot) {
        return builder_.when(is_set(Setting::ReadsCarry), {accumulator_.identity(builder_)},
                             [&] { return Terms{walker_.load(spot, CarryOperand)}; })[0];
    }

    void finish(const Spot& spot, Term total) {
        if (design_.is_scan) {
            only_where(is_set(Setting::WritesCarry), [&] { walker_.store(spot, CarryOperand, total); });
        } else if (design_.is_mean) {
            const Term sum = accumulator_.is_pair ? accumulator_.narrowed(total, Type::Float32) : total;
            walker_.store(spot, ResultOperand,
                          convert(result_type(), sum / convert(sum.type(), walker_.setting(Setting::Divisor))));
        } else {
            store_result(spot, total);
        }
    }

    void map(const Spot& line) {
        for_columns(line, [&](const Spot& spot) { walker_.store(spot, ResultOperand, walker_.formula(spot)); });
    }

    /// One more element of a lane's own sequence.
    Term advanced(const Spot& spot, Term total) const {
        const Term next = accumulator_.combined(total, element(spot));
        if (design_.is_scan) store_result(spot, design_.is_exclusive ? total : next);
        return next;
    }

    void across_by_columns(const Spot& line) {
        for_columns(line, [&](const Spot& top) {
            finish(top, walker_.for_rows(top, {seed(top)}, [&](const Spot& spot, const Terms& total) {
                return Terms{advanced(spot, total[0])};
            })[0]);
        });
    }

    void across_by_rows(const Spot& line, int totals) {
        for_columns(line, [&](const Spot& top) { builder_.store_shared(totals, top.column, seed(top)); });
        walker_.for_rows(line, {}, [&](const Spot& row, const Terms&) {
            for_columns(row, [&](const Spot& spot) {
                builder_.store_shared(totals, spot.column, advanced(spot, builder_.load_shared(totals, spot.column)));
            });
            return Terms{};
        });
        for_columns(line, [&](const Spot& top) { finish(top, builder_.load_shared(totals, top.column)); });
    }

    /// Each lane gets the total of its value and those before it.
    Term scan_lanes(Term value) {
        for (int distance = 1; distance < design_.lanes; distance *= 2)
            value = accumulator_.combined(from_earlier_lane(value, distance, accumulator_.identity(builder_)), value);
        return value;
    }

    /// A scan carries one total from step to step. A reduction carries one in each lane.
    Term step_along(const Spot& spot, Term total) {
        const Term own =
            walker_.inside(spot, {accumulator_.identity(builder_)}, [&] { return Terms{element(spot)}; })[0];
        if (!design_.is_scan) return accumulator_.combined(total, own);
        const Term within = scan_lanes(own);
        const Term running = accumulator_.combined(total, within);
        const Term result = design_.is_exclusive ? from_earlier_lane(running, 1, total) : running;
        only_where(spot.is_inside, [&] { store_result(spot, result); });
        return accumulator_.combined(total, from_last_lane(within));
    }

    /// The last lane alone touches the carry, so that the others need not wait for it.
    void along(const Spot& line) {
        const Term identity = accumulator_.identity(builder_);
        const Term is_last = kernel::equal(builder_.lane(), design_.lanes - 1);
        const Term first = builder_.when(is_last, {identity}, [&] { return Terms{seed(line)}; })[0];
        const Term total = walker_.for_rows(
            line, {design_.is_scan ? from_last_lane(first) : first}, [&](const Spot& row, const Terms& before) {
                return walker_.for_columns(row, before, [&](const Spot& spot, const Terms& so_far) {
                    return Terms{step_along(spot, so_far[0])};
                });
            })[0];
        const Term whole = design_.is_scan ? total : from_last_lane(scan_lanes(total));
        only_where(is_last, [&] { finish(line, whole); });
    }

    const Design& design_;
    Accumulator accumulator_;
    Builder builder_;
    Walker walker_;
};

}  // namespace

kernel::Kernel build_kernel(const Design& design) {
    return KernelWriter(design).kernel();
}

}  // namespace concord::arrays
