#include "core/arrays/walk.hpp"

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

Axis take(std::vector<Axis>& axes, std::size_t position, const Job& job) {
    if (position >= axes.size()) return job.unit_axis();
    Axis taken = std::move(axes[position]);
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(position));
    return taken;
}

Index least_pace(const Axis& axis) {
    return std::min(axis.pace, axis.result_pace());
}

Axis take_fastest(std::vector<Axis>& axes, const Job& job) {
    return take(axes, std::ranges::min_element(axes, {}, least_pace) - axes.begin(), job);
}

int lanes_for(const Job& job, const Walk& walk, const Tuning& tuning) {
    const auto count = static_cast<std::uint64_t>(walk.columns.count);
    if (tuning.style != Style::Vector)
        return static_cast<int>(std::min<std::uint64_t>(tuning.lanes, std::bit_ceil(count)));
    const std::uint64_t widest = bytes_of(job.steps.back().type) == 8 ? tuning.lanes / 2 : tuning.lanes;
    // A masked store is slow, so a short row takes vectors that fit it.
    const bool is_short = walk.kind != Design::Kind::Along && count < 2 * widest;
    const std::uint64_t fitting =
        count % 2 == 0 ? std::uint64_t{1} << std::countr_zero(count) : std::min<std::uint64_t>(count, 4);
    return static_cast<int>(std::min(widest, std::bit_ceil(is_short ? fitting : count)));
}

/// In a work-group, each lane takes several elements at a time, so that their loads are under way together.
void give_lanes_elements(Walk& walk, const Tuning& tuning, int most) {
    if (tuning.style != Style::Group) return;
    const auto count = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(walk.columns.count)));
    // Short rows share a work-group where their lanes need no more than the hardware's shuffles.
    const bool has_own_group = walk.kind == Design::Kind::Along && !(tuning.has_shuffles && count <= tuning.subgroup);
    const int least_lanes =
        has_own_group ? std::min(tuning.lanes, 2 * tuning.subgroup) : std::min(walk.lanes, tuning.subgroup);
    walk.lanes = static_cast<int>(std::clamp<Index>(count / most, least_lanes, tuning.lanes));
    walk.lane_elements = static_cast<int>(std::clamp<Index>(count / walk.lanes, 1, most));
}

/// As even as whole steps allow.
Index tile_within(Index most, const Walk& walk) {
    const Index step = static_cast<Index>(walk.lanes) * walk.lane_elements;
    const Index steps = divide_up(walk.columns.count, step);
    return step * divide_up(steps, divide_up(steps, std::max<Index>(most / step, 1)));
}

/// The inputs that lie closer together along `other` than along `columns`.
std::vector<int> inputs_along(const Axis& other, const Axis& columns, const Job& job) {
    std::vector<int> found;
    for (int i = FirstInput; i < std::ssize(job.operands); ++i) {
        const Index stride = std::abs(other.strides[i]);
        const bool is_listed = job.operands[i].is_list || job.operands[i - 1].is_list;
        if (!is_listed && stride != 0 && stride < std::abs(columns.strides[i])) found.push_back(i);
    }
    return found;
}

/// The lines follow an input that the columns cut across, if there is one.
std::size_t best_for_lines(const std::vector<Axis>& axes, const Axis& columns, const Job& job) {
    const auto rank = [&](const Axis& axis) {
        Index least = size_limit;
        for (const int input : inputs_along(axis, columns, job)) least = std::min(least, std::abs(axis.strides[input]));
        return std::pair(least, axis.result_pace());
    };
    return std::ranges::min_element(axes, {}, rank) - axes.begin();
}

/// Takes the axis for the lanes out of one list or the other.
void choose_columns(const Job& job, const Tuning& tuning, std::vector<Axis>& sequence, Walk& walk) {
    std::vector<Axis> candidates = walk.outer;
    const std::size_t kept = candidates.size();
    const std::size_t first_candidate = job.is_reduction() || sequence.empty() ? 0 : sequence.size() - 1;
    if (!job.fold->accumulator.needs_order())
        candidates.insert(candidates.end(), sequence.begin() + static_cast<std::ptrdiff_t>(first_candidate),
                          sequence.end());
    std::size_t best = best_for_lanes(candidates, kept, job.is_reduction() ? input_pace : result_pace, tuning);
    if (best >= kept) best = best_for_lanes(candidates, kept, input_pace, tuning);
    const bool is_along = best >= kept && !candidates.empty();
    walk.kind = is_along ? Design::Kind::Along : Design::Kind::Across;
    walk.columns = is_along ? take(sequence, first_candidate + best - kept, job) : take(walk.outer, best, job);
}

int strip_for(const Job& job, const Walk& walk, const Tuning& tuning) {
    const bool is_input_near = walk.columns.pace <= near;
    const bool is_result_near = job.is_reduction() ? is_input_near : walk.columns.result_pace() <= near;
    if (tuning.style == Style::Group || walk.columns.count <= walk.lanes || size_of(job.sequence) <= few_rows) return 0;
    if (is_input_near && is_result_near) return tuning.strip;
    if (!is_input_near && !is_result_near) return 0;
    // Unless the next row uses the far lines again, they must stay in the cache through all the rows.
    const bool is_reused_soon = (is_input_near ? walk.rows.result_pace() : walk.rows.pace) <= near;
    return std::min<int>(tuning.strip, is_reused_soon ? far_columns : far_columns / 4);
}

}  // namespace

Walk plan_map(const Job& job, const Tuning& tuning) {
    Walk walk{.rows = job.unit_axis(), .outer = job.kept};
    walk.columns = take(walk.outer, best_for_lanes(walk.outer, walk.outer.size(), result_pace, tuning), job);
    walk.lines = take(walk.outer, best_for_lines(walk.outer, walk.columns, job), job);
    walk.lanes = lanes_for(job, walk, tuning);
    std::vector<int> crossed = inputs_along(walk.lines, walk.columns, job);
    if (tuning.tile_side > 0 && walk.lanes > 1 && !crossed.empty() &&
        walk.lines.count >= (tuning.style == Style::Group ? least_length : 4 * least_length)) {
        crossed.resize(std::min(crossed.size(), tile_limit));
        walk.tiled = crossed;
        walk.tile_columns = walk.tile_lines = tuning.tile_side;
        if (tuning.style == Style::Group) {
            walk.lanes = tuning.tile_side;
            walk.bands = tuning.lanes / walk.lanes;
        }
        return walk;
    }
    give_lanes_elements(walk, tuning, tuning.lane_elements);
    const Index usual = tuning.usual_steps * walk.lanes;
    const bool is_crossed = !crossed.empty() || walk.lines.result_pace() < walk.columns.result_pace();
    walk.tile_columns =
        tile_within(is_crossed ? std::max(std::min(far_columns, usual), usual / walk.lines.count) : usual, walk);
    walk.tile_lines = std::clamp<Index>(usual / walk.tile_columns, 1, walk.lines.count);
    return walk;
}

Walk plan_fold(const Job& job, const Tuning& tuning) {
    Walk walk{.planes = job.sequence, .outer = job.kept};
    choose_columns(job, tuning, walk.planes, walk);
    walk.rows = take(walk.planes, walk.planes.size() - 1, job);
    walk.lines = take_fastest(walk.outer, job);
    walk.lanes = lanes_for(job, walk, tuning);
    if (walk.kind == Design::Kind::Along) {
        // A scan's elements pass through shared memory, of which they may take about half.
        const int room =
            static_cast<int>(std::bit_floor(std::max<unsigned>(tuning.shared_bytes / 16 / tuning.lanes, 1)));
        give_lanes_elements(walk, tuning, std::min(tuning.lane_elements, room));
    } else if (tuning.style == Style::Group) {
        // Each lane has much to do, so narrow blocks spread better over a card.
        walk.lanes = std::min(walk.lanes, tuning.subgroup);
    }

    const Index length = size_of(job.sequence);
    const Index usual = tuning.usual_steps * walk.lanes;
    Index most = tuning.most_steps * walk.lanes;
    Index side_by_side = 1;
    if (walk.kind == Design::Kind::Along) {
        walk.tile_columns = walk.columns.count;
        if (job.is_reduction() && job.fold->accumulator.combine == Combine::Sum)
            most = std::min(most, longest_chain * walk.lanes);
        // Lines that are interleaved must follow each other while they are in the cache.
        if (least_pace(walk.lines) < least_pace(walk.columns))
            most = std::min(most, usual / std::min(walk.lines.count, few_rows));
        walk.tile_lines = usual / length;
    } else {
        walk.strip = strip_for(job, walk, tuning);
        walk.tile_columns = tile_within(walk.strip > 0 ? walk.strip : usual / length, walk);
        side_by_side = walk.strip > 0 ? walk.tile_columns : walk.lanes;
        walk.tile_lines = usual / length / walk.tile_columns;
    }
    walk.tile_lines = std::clamp<Index>(walk.tile_lines, 1, walk.lines.count);

    const Index size = size_of(job.kept) * length;
    const Index wanted_tasks = tuning.wanted_tasks * (tuning.style == Style::Group ? tuning.lanes / walk.lanes : 1);
    if (!job.fold->accumulator.needs_order())
        most = std::min(most, std::max(tuning.least_steps * walk.lanes, divide_up(size, wanted_tasks)));
    walk.longest = std::max(most / side_by_side, least_length);
    return walk;
}

Axis prefetch_offsets(const Walk& walk) {
    constexpr Index lead = 1024;  // elements
    const bool goes_down = walk.kind == Design::Kind::Across && walk.strip == 0;
    Axis ahead;
    for (int i = 0; i < std::ssize(walk.columns.strides); ++i) {
        const Axis& along = walk.is_tiled(i) ? walk.lines : walk.columns;
        const Axis& next = walk.is_tiled(i) ? walk.columns : (walk.rows.count > 1 ? walk.rows : walk.lines);
        const Index run = std::min(goes_down ? walk.lanes : walk.tile_columns, along.count);
        const bool is_long = run > 4 * lead || next.count == 1 || (goes_down && walk.rows.count <= few_rows);
        const Index rows_ahead =
            std::abs(next.strides[i]) == run ? divide_up(lead, run) : std::min(divide_up(lead, run), few_rows);
        ahead.strides.push_back(is_long ? lead * along.strides[i] : rows_ahead * next.strides[i]);
    }
    return ahead;
}

std::optional<std::size_t> fast_axis_before_last(const Job& job, const Tuning& tuning) {
    std::vector<Axis> all = job.sequence;
    all.insert(all.end(), job.kept.begin(), job.kept.end());
    const std::size_t best = best_for_lanes(all, all.size(), input_pace, tuning);
    return best + 1 < job.sequence.size() ? std::optional(best) : std::nullopt;
}

}  // namespace concord::arrays
