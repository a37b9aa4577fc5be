#include "core/scattering/kernels/task_totals.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/kernel/builder.hpp"

namespace concord::scattering {
namespace {

using kernel::Term;
using kernel::Terms;

/// Of a sum and what rounding has taken from it, after one more term.
Terms added_exactly(const Terms& so_far, Term term) {
    const Term sum = so_far[0] + term;
    const Term from_term = sum - so_far[0];
    return {sum, so_far[1] + ((so_far[0] - (sum - from_term)) + (term - from_term))};
}

/// An infinity has no error to keep, and working it out gives NaN.
Term corrected(const Terms& sum) {
    return select(kernel::apply(kernel::Op::Abs, {sum[0]}) < HUGE_VAL, sum[0] + sum[1], sum[0]);
}

/// A block totals one column of one run. Its `parts` sets of lanes share the tasks. The table has the number of
/// columns, and then each TaskRun.
kernel::Kernel totalling_kernel(kernel::Type real, int lanes, int parts) {
    kernel::Builder builder(lanes * parts);
    builder.make_exact();
    const int table = builder.buffer(kernel::Type::Int32);
    const int sums = builder.buffer(real);
    const int totals = builder.buffer(real);
    const Term columns = builder.load(table, 0);
    const Term run = builder.block() / columns;
    const Term column = builder.block() - run * columns;
    const Term part = builder.lane() / lanes;
    const Term lane = builder.lane() - part * lanes;
    const Term first = builder.load(table, run * 3 + 1);
    const Term stride = builder.load(table, run * 3 + 3);
    const Term own_count = (builder.load(table, run * 3 + 2) + (parts - 1) - part) / parts;

    const Terms zeros(2, builder.constant(real, 0));
    Term total = corrected(builder.loop(own_count, zeros, [&](Term k, const Terms& so_far) {
        const Term task = first + (k * parts + part) * stride;
        return added_exactly(so_far, builder.load(sums, (task * columns + column) * lanes + lane));
    }));
    if (parts > 1) {
        const int of_parts = builder.shared(real, lanes * parts);
        builder.store_shared(of_parts, builder.lane(), total);
        builder.barrier();
        Terms all = zeros;
        for (int other = 0; other < parts; ++other)
            all = added_exactly(all, builder.load_shared(of_parts, lane + other * lanes));
        total = corrected(all);
    }
    builder.when(equal(part, 0), {}, [&] {
        builder.store(totals, builder.block() * lanes + lane, total);
        return Terms{};
    });
    return builder.kernel();
}

}  // namespace

TaskTotals::TaskTotals(device::Device& device, kernel::Type real, int columns, int lanes)
    : columns_(columns),
      lanes_(lanes),
      program_(device.compile(totalling_kernel(real, lanes, std::max(device.shape().group_size / lanes, 1)))),
      table_(kernel::Type::Int32),
      totals_(real) {}

void TaskTotals::add_commands(device::Commands& commands, device::Buffer& sums, std::span<const TaskRun> runs) {
    std::vector<int> table{columns_};
    for (const auto [first, count, stride] : runs) table.insert(table.end(), {first, count, stride});
    table_.assign(table);
    totals_.resize_blank(runs.size() * columns_ * lanes_);
    commands.add({program_, runs.size() * columns_, {&table_, &sums, &totals_}});
    commands.downloads.push_back({&totals_, totals_.size()});
}

std::optional<int> TaskTotals::wrong_lane(std::span<const double> total, std::span<const double> terms) const {
    const bool is_single = totals_.type() == kernel::Type::Float32;
    const double count = static_cast<double>(terms.size()) / static_cast<double>(total.size());
    // The sum here is a plain one, and a device may flush subnormal numbers.
    const double relative = 8 * (is_single ? FLT_EPSILON : DBL_EPSILON) + count * DBL_EPSILON;
    const double absolute = 2 * count * (is_single ? FLT_MIN : DBL_MIN);
    for (std::size_t i = 0; i < total.size(); ++i) {
        double sum = 0;
        double size = 0;
        for (std::size_t k = i; k < terms.size(); k += total.size()) {
            sum += terms[k];
            size += std::abs(terms[k]);
        }
        const bool may_overflow = !(size < (is_single ? FLT_MAX : DBL_MAX) / 2);
        const bool holds = may_overflow ? std::isfinite(sum) || !std::isfinite(total[i])
                                        : std::abs(total[i] - sum) <= relative * size + absolute;
        if (!holds) return static_cast<int>(i) % lanes_;
    }
    return std::nullopt;
}

}  // namespace concord::scattering
