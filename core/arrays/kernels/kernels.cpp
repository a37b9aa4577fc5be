// The three kinds of array kernel.
#include "core/arrays/execution/array_pass.hpp"
#include "core/arrays/kernels/lane_scan.hpp"
#include "core/arrays/kernels/loop_writer.hpp"

namespace concord::arrays {
namespace {

using kernel::Builder;

class KernelWriter {
public:
    explicit KernelWriter(const KernelKey& kernel_key)
        : kernel_key_(kernel_key),
          accumulator_(kernel_key.accumulator),
          builder_(kernel::Kernel{.block_size = kernel_key.lanes * kernel_key.bands,
                                  .is_exact = true,
                                  .subgroup_size = kernel_key.subgroup}),
          loops_(builder_, kernel_key) {
        const int totals = kernel_key.strip > 0 ? builder_.shared(accumulator_.type, kernel_key.strip) : 0;
        if (kernel_key.kind == KernelKey::Kind::Along)
            lane_scan_.emplace(builder_, accumulator_, kernel_key.is_scan ? kernel_key.lane_elements : 1);
        loops_.for_lines([&](const Spot& line) {
            switch (kernel_key.kind) {
                case KernelKey::Kind::Map: map(line); break;
                case KernelKey::Kind::Along: along(line); break;
                case KernelKey::Kind::Across:
                    kernel_key.strip > 0 ? across_by_rows(line, totals) : across_by_columns(line);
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
        loops_.for_columns(from, {}, [&](const Spot& spot, const Terms&) {
            only_where(spot.is_inside, [&] { action(spot); });
            return Terms{};
        });
    }

    Term is_set(Setting which) const { return 0 < loops_.setting(which); }
    Term element(const Spot& spot) const { return accumulator_.widened(loops_.formula(spot)); }
    Type result_type() const { return kernel_key_.operands[ResultOperand].type; }

    void store_result(const Spot& spot, Term total) const {
        loops_.store(spot, ResultOperand, accumulator_.narrowed(total, result_type()));
    }

    Term seed(const Spot& spot) {
        return builder_.when(is_set(Setting::ReadsCarry), {accumulator_.identity(builder_)},
                             [&] { return Terms{loops_.load(spot, CarryOperand)}; })[0];
    }

    void finish(const Spot& spot, Term total) {
        if (kernel_key_.is_scan) {
            only_where(is_set(Setting::WritesCarry), [&] { loops_.store(spot, CarryOperand, total); });
        } else if (kernel_key_.is_mean) {
            const Term sum = accumulator_.is_pair ? accumulator_.narrowed(total, Type::Float32) : total;
            loops_.store(spot, ResultOperand,
                         convert(result_type(), sum / convert(sum.type(), loops_.setting(Setting::Divisor))));
        } else {
            store_result(spot, total);
        }
    }

    /// All of a lane's loads come first, so that they are under way together.
    Terms load_all(const std::vector<Spot>& spots, Term otherwise, const std::function<Term(const Spot&)>& load) const {
        Terms values;
        for (const Spot& spot : spots)
            values.push_back(loops_.inside(spot, {otherwise}, [&] { return Terms{load(spot)}; })[0]);
        return values;
    }

    void map_runs(const Spot& line) {
        loops_.for_column_runs(line, {}, [&](const std::vector<Spot>& spots, const Terms&) {
            const Terms values = load_all(spots, builder_.constant(result_type(), 0),
                                          [&](const Spot& spot) { return loops_.formula(spot); });
            for (std::size_t k = 0; k < spots.size(); ++k)
                only_where(spots[k].is_inside, [&] { loops_.store(spots[k], ResultOperand, values[k]); });
            return Terms{};
        });
    }

    void map(const Spot& line) {
        if (kernel_key_.lane_elements > 1) return map_runs(line);
        for_columns(line, [&](const Spot& spot) { loops_.store(spot, ResultOperand, loops_.formula(spot)); });
    }

    /// One more element of a lane's own sequence.
    Term advanced(const Spot& spot, Term total) const {
        const Term next = accumulator_.combined(total, element(spot));
        if (kernel_key_.is_scan) store_result(spot, kernel_key_.is_exclusive ? total : next);
        return next;
    }

    void across_by_columns(const Spot& line) {
        for_columns(line, [&](const Spot& top) {
            finish(top, loops_.for_rows(top, {seed(top)}, [&](const Spot& spot, const Terms& total) {
                return Terms{advanced(spot, total[0])};
            })[0]);
        });
    }

    void across_by_rows(const Spot& line, int totals) {
        for_columns(line, [&](const Spot& top) { builder_.store_shared(totals, top.column, seed(top)); });
        loops_.for_rows(line, {}, [&](const Spot& row, const Terms&) {
            for_columns(row, [&](const Spot& spot) {
                builder_.store_shared(totals, spot.column, advanced(spot, builder_.load_shared(totals, spot.column)));
            });
            return Terms{};
        });
        for_columns(line, [&](const Spot& top) { finish(top, builder_.load_shared(totals, top.column)); });
    }

    /// A scan carries one total from step to step. A reduction carries one in each lane.
    Term step_along(const std::vector<Spot>& spots, Term total) {
        const Terms own =
            load_all(spots, accumulator_.identity(builder_), [&](const Spot& spot) { return element(spot); });
        if (!kernel_key_.is_scan) {
            for (const Term value : own) total = accumulator_.combined(total, value);
            return total;
        }
        const LaneScan::Run run = lane_scan_->scan_run(own, total, kernel_key_.is_exclusive);
        for (std::size_t k = 0; k < spots.size(); ++k)
            only_where(spots[k].is_inside, [&] { store_result(spots[k], run.results[k]); });
        return run.total;
    }

    Terms row_along(const Spot& row, const Terms& before) {
        const auto step = [&](const std::vector<Spot>& spots, const Terms& so_far) {
            return Terms{step_along(spots, so_far[0])};
        };
        if (kernel_key_.lane_elements > 1) return loops_.for_column_runs(row, before, step);
        return loops_.for_columns(row, before,
                                  [&](const Spot& spot, const Terms& so_far) { return step({spot}, so_far); });
    }

    /// The last lane alone touches the carry, so that the others need not wait for it.
    void along(const Spot& line) {
        const Term identity = accumulator_.identity(builder_);
        const Term is_last = kernel::equal(builder_.lane(), kernel_key_.lanes - 1);
        Term first = builder_.when(is_last, {identity}, [&] { return Terms{seed(line)}; })[0];
        if (kernel_key_.is_scan) first = lane_scan_->from_last_lane(first);
        const Term total = loops_.for_rows(
            line, {first}, [&](const Spot& row, const Terms& before) { return row_along(row, before); })[0];
        const Term whole = kernel_key_.is_scan ? total : lane_scan_->scan(total).all;
        only_where(is_last, [&] { finish(line, whole); });
    }

    const KernelKey& kernel_key_;
    Accumulator accumulator_;
    Builder builder_;
    LoopWriter loops_;
    std::optional<LaneScan> lane_scan_;
};

}  // namespace

kernel::Kernel build_kernel(const KernelKey& kernel_key) {
    return KernelWriter(kernel_key).kernel();
}

}  // namespace concord::arrays
