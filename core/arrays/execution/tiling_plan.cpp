#include "core/arrays/execution/tiling_plan.hpp"

namespace concord::arrays {
namespace {

using Style = Tuning::Style;
using Pace = Index (*)(const Axis&);

/// A cut into shorter pieces would never end, and a tile with fewer lines would mostly be empty.
constexpr Index least_length = 8;
/// Up to this stride, neighbours share a line of the cache.
constexpr Index near = 4;
/// A processor follows this many rows at once as well as it follows one.
constexpr Index few_rows = 8;
/// The columns of a processor's tile, where an operand has each in another line of the cache.
constexpr Index far_columns = 128;
/// Three tiles of float64 fit the 32 kB of shared memory that OpenCL promises.
constexpr std::size_t tile_limit = 3;
/// A lane adds no more reals in a row, which keeps a float64 sum about as accurate as a pairwise one.
constexpr Index longest_chain = 1024;

Index input_pace(const Axis& axis) {
    return axis.pace;
}
Index result_pace(const Axis& axis) {
    return axis.result_pace();
}

/// Roughly the time for an element when the lanes lie along an axis. On a short one they idle, the more so if they
/// must be totalled at its end. A stride costs a processor its vector loads, and a GPU its coalescing.
double lane_cost(Index count, Index pace, bool is_kept, const Tuning& tuning) {
    const bool is_group = tuning.style == Style::Group;
    const Index filled = !is_group && count % 8 == 0 ? 2 * count : count;  // whole vectors need no mask
    const double idle = std::max((is_kept && !is_group ? 12.0 : 32.0) / static_cast<double>(filled), 1.0);
    if (is_group) return idle * static_cast<double>(std::min<Index>(pace, 8));
    return idle * (pace == 1 ? 1 : (pace <= 32 ? 1.5 : 4));
}

/// The first `kept` of the axes are not part of a sequence.
std::size_t best_for_lanes(const std::vector<Axis>& axes, std::size_t kept, Pace pace, const Tuning& tuning) {
    const auto rank = [&](const Axis& axis) {
        return std::pair(lane_cost(axis.count, pace(axis), &axis < axes.data() + kept, tuning), pace(axis));
    };
    return std::ranges::min_element(axes, {}, rank) - axes.begin();
}

Axis take(std::vector<Axis>& axes, std::size_t position, const ArrayPass& job) {
    if (position >= axes.size()) return job.unit_axis();
    Axis taken = std::move(axes[position]);
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(position));
    return taken;
}

Index least_pace(const Axis& axis) {
    return std::min(axis.pace, axis.result_pace());
}

Axis take_fastest(std::vector<Axis>& axes, const ArrayPass& job) {
    return take(axes, std::ranges::min_element(axes, {}, least_pace) - axes.begin(), job);
}

int lanes_for(const ArrayPass& job, const TilingPlan& tiling, const Tuning& tuning) {
    const auto count = static_cast<std::uint64_t>(tiling.columns.count);
    if (tuning.style != Style::Vector)
        return static_cast<int>(std::min<std::uint64_t>(tuning.lanes, std::bit_ceil(count)));
    const std::uint64_t widest = bytes_of(job.steps.back().type) == 8 ? tuning.lanes / 2 : tuning.lanes;
    // A masked store is slow, so a short row takes vectors that fit it.
    const bool is_short = tiling.kind != KernelKey::Kind::Along && count < 2 * widest;
    const std::uint64_t fitting =
        count % 2 == 0 ? std::uint64_t{1} << std::countr_zero(count) : std::min<std::uint64_t>(count, 4);
    return static_cast<int>(std::min(widest, std::bit_ceil(is_short ? fitting : count)));
}

/// In a work-group, each lane takes several elements at a time, so that their loads are under way together.
void give_lanes_elements(TilingPlan& tiling, const Tuning& tuning, int most) {
    if (tuning.style != Style::Group) return;
    const auto count = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(tiling.columns.count)));
    // Short rows share a work-group where their lanes need no more than the hardware's shuffles.
    const bool has_own_group =
        tiling.kind == KernelKey::Kind::Along && !(tuning.has_shuffles && count <= tuning.subgroup);
    const int least_lanes =
        has_own_group ? std::min(tuning.lanes, 2 * tuning.subgroup) : std::min(tiling.lanes, tuning.subgroup);
    tiling.lanes = static_cast<int>(std::clamp<Index>(count / most, least_lanes, tuning.lanes));
    tiling.lane_elements = static_cast<int>(std::clamp<Index>(count / tiling.lanes, 1, most));
}

/// As even as whole steps allow.
Index tile_within(Index most, const TilingPlan& tiling) {
    const Index step = static_cast<Index>(tiling.lanes) * tiling.lane_elements;
    const Index steps = divide_up(tiling.columns.count, step);
    return step * divide_up(steps, divide_up(steps, std::max<Index>(most / step, 1)));
}

/// The inputs that lie closer together along `other` than along `columns`.
std::vector<int> inputs_along(const Axis& other, const Axis& columns, const ArrayPass& job) {
    std::vector<int> found;
    for (int i = FirstInput; i < std::ssize(job.operands); ++i) {
        const Index stride = std::abs(other.strides[i]);
        const bool is_listed = job.operands[i].is_list || job.operands[i - 1].is_list;
        if (!is_listed && stride != 0 && stride < std::abs(columns.strides[i])) found.push_back(i);
    }
    return found;
}

/// The lines follow an input that the columns cut across, if there is one.
std::size_t best_for_lines(const std::vector<Axis>& axes, const Axis& columns, const ArrayPass& job) {
    const auto rank = [&](const Axis& axis) {
        Index least = size_limit;
        for (const int input : inputs_along(axis, columns, job)) least = std::min(least, std::abs(axis.strides[input]));
        return std::pair(least, axis.result_pace());
    };
    return std::ranges::min_element(axes, {}, rank) - axes.begin();
}

/// Takes the axis for the lanes out of one list or the other.
void choose_columns(const ArrayPass& job, const Tuning& tuning, std::vector<Axis>& sequence, TilingPlan& tiling) {
    std::vector<Axis> candidates = tiling.outer;
    const std::size_t kept = candidates.size();
    const std::size_t first_candidate = job.is_reduction() || sequence.empty() ? 0 : sequence.size() - 1;
    if (!job.fold->accumulator.needs_order())
        candidates.insert(candidates.end(), sequence.begin() + static_cast<std::ptrdiff_t>(first_candidate),
                          sequence.end());
    std::size_t best = best_for_lanes(candidates, kept, job.is_reduction() ? input_pace : result_pace, tuning);
    if (best >= kept) best = best_for_lanes(candidates, kept, input_pace, tuning);
    const bool is_along = best >= kept && !candidates.empty();
    tiling.kind = is_along ? KernelKey::Kind::Along : KernelKey::Kind::Across;
    tiling.columns = is_along ? take(sequence, first_candidate + best - kept, job) : take(tiling.outer, best, job);
}

int strip_for(const ArrayPass& job, const TilingPlan& tiling, const Tuning& tuning) {
    const bool is_input_near = tiling.columns.pace <= near;
    const bool is_result_near = job.is_reduction() ? is_input_near : tiling.columns.result_pace() <= near;
    if (tuning.style == Style::Group || tiling.columns.count <= tiling.lanes || size_of(job.sequence) <= few_rows)
        return 0;
    if (is_input_near && is_result_near) return tuning.strip;
    if (!is_input_near && !is_result_near) return 0;
    // Unless the next row uses the far lines again, they must stay in the cache through all the rows.
    const bool is_reused_soon = (is_input_near ? tiling.rows.result_pace() : tiling.rows.pace) <= near;
    return std::min<int>(tuning.strip, is_reused_soon ? far_columns : far_columns / 4);
}

}  // namespace

TilingPlan plan_map(const ArrayPass& job, const Tuning& tuning) {
    TilingPlan tiling{.rows = job.unit_axis(), .outer = job.kept};
    tiling.columns = take(tiling.outer, best_for_lanes(tiling.outer, tiling.outer.size(), result_pace, tuning), job);
    tiling.lines = take(tiling.outer, best_for_lines(tiling.outer, tiling.columns, job), job);
    tiling.lanes = lanes_for(job, tiling, tuning);
    std::vector<int> crossed = inputs_along(tiling.lines, tiling.columns, job);
    if (tuning.tile_side > 0 && tiling.lanes > 1 && !crossed.empty() &&
        tiling.lines.count >= (tuning.style == Style::Group ? least_length : 4 * least_length)) {
        crossed.resize(std::min(crossed.size(), tile_limit));
        tiling.tiled = crossed;
        tiling.tile_columns = tiling.tile_lines = tuning.tile_side;
        if (tuning.style == Style::Group) {
            tiling.lanes = tuning.tile_side;
            tiling.bands = tuning.lanes / tiling.lanes;
        }
        return tiling;
    }
    give_lanes_elements(tiling, tuning, tuning.lane_elements);
    const Index usual = tuning.usual_steps * tiling.lanes;
    const bool is_crossed = !crossed.empty() || tiling.lines.result_pace() < tiling.columns.result_pace();
    tiling.tile_columns =
        tile_within(is_crossed ? std::max(std::min(far_columns, usual), usual / tiling.lines.count) : usual, tiling);
    tiling.tile_lines = std::clamp<Index>(usual / tiling.tile_columns, 1, tiling.lines.count);
    return tiling;
}

TilingPlan plan_fold(const ArrayPass& job, const Tuning& tuning) {
    TilingPlan tiling{.planes = job.sequence, .outer = job.kept};
    choose_columns(job, tuning, tiling.planes, tiling);
    tiling.rows = take(tiling.planes, tiling.planes.size() - 1, job);
    tiling.lines = take_fastest(tiling.outer, job);
    tiling.lanes = lanes_for(job, tiling, tuning);
    if (tiling.kind == KernelKey::Kind::Along) {
        // A scan's elements pass through shared memory, of which they may take about half.
        const int room =
            static_cast<int>(std::bit_floor(std::max<unsigned>(tuning.shared_bytes / 16 / tuning.lanes, 1)));
        give_lanes_elements(tiling, tuning, std::min(tuning.lane_elements, room));
    } else if (tuning.style == Style::Group) {
        // Each lane has much to do, so narrow blocks spread better over a card.
        tiling.lanes = std::min(tiling.lanes, tuning.subgroup);
    }

    const Index length = size_of(job.sequence);
    const Index usual = tuning.usual_steps * tiling.lanes;
    Index most = tuning.most_steps * tiling.lanes;
    Index side_by_side = 1;
    if (tiling.kind == KernelKey::Kind::Along) {
        tiling.tile_columns = tiling.columns.count;
        if (job.is_reduction() && job.fold->accumulator.combine == Combine::Sum)
            most = std::min(most, longest_chain * tiling.lanes);
        // Lines that are interleaved must follow each other while they are in the cache.
        if (least_pace(tiling.lines) < least_pace(tiling.columns))
            most = std::min(most, usual / std::min(tiling.lines.count, few_rows));
        tiling.tile_lines = usual / length;
    } else {
        tiling.strip = strip_for(job, tiling, tuning);
        tiling.tile_columns = tile_within(tiling.strip > 0 ? tiling.strip : usual / length, tiling);
        side_by_side = tiling.strip > 0 ? tiling.tile_columns : tiling.lanes;
        tiling.tile_lines = usual / length / tiling.tile_columns;
    }
    tiling.tile_lines = std::clamp<Index>(tiling.tile_lines, 1, tiling.lines.count);

    const Index size = size_of(job.kept) * length;
    const Index wanted_tasks = tuning.wanted_tasks * (tuning.style == Style::Group ? tuning.lanes / tiling.lanes : 1);
    if (!job.fold->accumulator.needs_order())
        most = std::min(most, std::max(tuning.least_steps * tiling.lanes, divide_up(size, wanted_tasks)));
    tiling.longest = std::max(most / side_by_side, least_length);
    return tiling;
}

Axis prefetch_offsets(const TilingPlan& tiling) {
    constexpr Index lead = 1024;  // elements
    const bool goes_down = tiling.kind == KernelKey::Kind::Across && tiling.strip == 0;
    Axis ahead;
    for (int i = 0; i < std::ssize(tiling.columns.strides); ++i) {
        const Axis& along = tiling.is_tiled(i) ? tiling.lines : tiling.columns;
        const Axis& next = tiling.is_tiled(i) ? tiling.columns : (tiling.rows.count > 1 ? tiling.rows : tiling.lines);
        const Index run = std::min(goes_down ? tiling.lanes : tiling.tile_columns, along.count);
        const bool is_long = run > 4 * lead || next.count == 1 || (goes_down && tiling.rows.count <= few_rows);
        const Index rows_ahead =
            std::abs(next.strides[i]) == run ? divide_up(lead, run) : std::min(divide_up(lead, run), few_rows);
        ahead.strides.push_back(is_long ? lead * along.strides[i] : rows_ahead * next.strides[i]);
    }
    return ahead;
}

std::optional<std::size_t> fast_axis_before_last(const ArrayPass& job, const Tuning& tuning) {
    std::vector<Axis> all = job.sequence;
    all.insert(all.end(), job.kept.begin(), job.kept.end());
    const std::size_t best = best_for_lanes(all, all.size(), input_pace, tuning);
    return best + 1 < job.sequence.size() ? std::optional(best) : std::nullopt;
}

}  // namespace concord::arrays
