#include "core/arrays/execution/passes.hpp"

#include <utility>

namespace concord::arrays {
namespace {

/// The most totals of pieces, which is 32 MB.
constexpr Index table_limit = 1 << 22;
/// Shorter pieces would have a table about as large as the array.
constexpr Index least_piece = 16;

/// A job whose sequences are already of a good length.
void run_uncut(ArrayPass job, Launcher& launcher) {
    job.tidy();
    launcher.launch(job, plan_fold(job, launcher.tuning()));
}

using Runner = void (*)(ArrayPass, Launcher&);

/// Gives the job a new carry, with a total for each sequence, laid out as the input is.
void add_carry(ArrayPass& job) {
    std::vector<Axis*> axes;
    axes.reserve(job.kept.size());
    for (Axis& axis : job.kept) axes.push_back(&axis);
    std::ranges::stable_sort(axes, {}, &Axis::pace);
    Index size = 1;
    for (Axis* axis : axes) axis->strides[CarryOperand] = std::exchange(size, size * axis->count);
    const Type type = job.fold->accumulator.type;
    job.operands[CarryOperand] = {blank_buffer(type, size), type};
}

/// Only finds each sequence's total, and leaves it in the carry.
ArrayPass totals_of(ArrayPass job) {
    job.operands[ResultOperand] = std::exchange(job.operands[CarryOperand], {nullptr, job.fold->accumulator.type});
    for (std::vector<Axis>* axes : {&job.kept, &job.sequence}) {
        for (Axis& axis : *axes) axis.strides[ResultOperand] = std::exchange(axis.strides[CarryOperand], 0);
    }
    job.fold = {job.fold->accumulator};
    return job;
}

/// Each point of the first `major` axes of the sequence is a piece.
void run_in_pieces(const ArrayPass& job, std::size_t major, Runner run_pieces, Launcher& launcher) {
    const auto minor = job.sequence.begin() + static_cast<std::ptrdiff_t>(major);
    ArrayPass pieces = job;
    pieces.kept.insert(pieces.kept.end(), job.sequence.begin(), minor);
    pieces.sequence.assign(minor, job.sequence.end());
    add_carry(pieces);
    run_pieces(totals_of(pieces), launcher);

    const Operand& table = pieces.operands[CarryOperand];
    const bool is_scan = job.fold->is_scan;
    ArrayPass between{{{kernel::Op::Load, table.type}},
                      {is_scan ? table : job.operands[ResultOperand], job.operands[CarryOperand], table}};
    for (std::size_t a = 0; a < pieces.kept.size(); ++a) {
        const bool is_kept = a < job.kept.size();
        const Axis& whole = is_kept ? job.kept[a] : job.sequence[a - job.kept.size()];
        const Index stride = pieces.kept[a].strides[CarryOperand];
        (is_kept ? between.kept : between.sequence)
            .push_back({whole.count,
                        {is_scan ? stride : whole.strides[ResultOperand], whole.strides[CarryOperand], stride},
                        stride});
    }
    between.fold = job.fold;
    between.fold->is_exclusive = is_scan;
    run_job(between, launcher);
    if (!is_scan) return;

    pieces.fold->reads_carry = true;
    pieces.fold->writes_carry = false;
    run_pieces(pieces, launcher);
}

/// Cuts the first axis into pieces of `length`. What is left over follows on from their total.
void run_cut(ArrayPass job, Index length, Launcher& launcher) {
    const Index count = job.sequence[0].count;
    const Index left_over = count % length;
    if (left_over > 0 && (job.is_reduction() || !job.operands[CarryOperand].buffer)) {
        assert(!job.fold->reads_carry);
        add_carry(job);
    }
    ArrayPass even = job.part(0, length);
    even.sequence.insert(even.sequence.begin(), job.sequence[0].coarser(length, count / length));
    if (left_over > 0 && job.is_reduction()) even = totals_of(even);
    if (left_over > 0 && !job.is_reduction()) even.fold->writes_carry = true;
    run_in_pieces(even, 1, run_uncut, launcher);
    if (left_over == 0) return;
    job.fold->reads_carry = true;
    run_uncut(job.part(count - left_over, left_over), launcher);
}

/// Parts of `length` along the first axis, one launch after another.
void run_in_order(ArrayPass job, Index length, Launcher& launcher) {
    if (!job.operands[CarryOperand].buffer) add_carry(job);
    job.fold->writes_carry = true;
    const Index count = job.sequence[0].count;
    for (Index start = 0; start < count; start += length) {
        run_job(job.part(start, std::min(length, count - start)), launcher);
        job.fold->reads_carry = true;
    }
}

void run_fold(const ArrayPass& job, Launcher& launcher) {
    const auto length_after = [&](std::size_t axis) { return size_of(std::span(job.sequence).subspan(axis + 1)); };
    const Index length = size_of(job.sequence);
    const Index shortest = divide_up(size_of(job.kept) * length, table_limit);
    const bool needs_order = job.fold->accumulator.needs_order();
    if (job.fold->is_scan && !needs_order) {
        const std::optional<std::size_t> fast = fast_axis_before_last(job, launcher.tuning());
        if (fast && length_after(*fast) >= std::max(least_piece, shortest)) {
            run_in_pieces(job, *fast + 1, run_job, launcher);
            return;
        }
    }
    const TilingPlan tiling = plan_fold(job, launcher.tuning());
    const Index longest = needs_order ? tiling.longest : std::max(tiling.longest, shortest);
    // A little too long is better than a second pass.
    if (length < longest + longest / 2) {
        launcher.launch(job, tiling);
    } else if (needs_order) {
        run_in_order(job, std::max<Index>(longest / length_after(0), 1), launcher);
    } else if (length_after(0) <= longest) {
        run_cut(job, longest / length_after(0), launcher);
    } else {
        std::size_t major = 1;
        while (length_after(major) > longest) ++major;
        run_in_pieces(job, major, run_job, launcher);
    }
}

/// A plain copy moves integers, so that one kernel serves two types and keeps every bit.
void run_map(ArrayPass job, Launcher& launcher) {
    if (job.steps.size() == 1) {
        job.steps[0].type = integer_as_wide_as(job.steps[0].type);
        for (Operand& operand : job.operands) operand.type = integer_as_wide_as(operand.type);
    }
    launcher.launch(job, plan_map(job, launcher.tuning()));
}

}  // namespace

void run_job(ArrayPass job, Launcher& launcher) {
    job.tidy();
    job.fold ? run_fold(job, launcher) : run_map(std::move(job), launcher);
}

}  // namespace concord::arrays
