#include "core/arrays/walk.hpp"

namespace concord::arrays {
namespace {

using Style = Tuning::Style;
using Pace = Index (*)(const Axis&);

/// Lanes on a shorter axis would mostly idle, which costs more than a stride.
constexpr Index least_columns = 8;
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

/// The fastest axis that is long enough for lanes, or else the longest.
std::size_t best_for_lanes(const std::vector<Axis>& axes, Pace pace) {
    const auto rank = [&](const Axis& axis) { return std::pair(-std::min(axis.count, least_columns), pace(axis)); };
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

int lanes_for(const Job& job, const Axis& columns, const Tuning& tuning) {
    const bool is_wide = bytes_of(job.steps.back().type) == 8 && tuning.style == Style::Vector;
    const auto enough = std::bit_ceil(static_cast<std::uint64_t>(columns.count));
    return static_cast<int>(std::min<std::uint64_t>(is_wide ? tuning.lanes / 2 : tuning.lanes, enough));
}

/// As even as whole steps allow.
Index tile_within(Index most, const Walk& walk) {
    const Index steps = divide_up(walk.columns.count, walk.lanes);
    return walk.lanes * divide_up(steps, divide_up(steps, std::max<Index>(most / walk.lanes, 1)));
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
void choose_columns(const Job& job, std::vector<Axis>& sequence, Walk& walk) {
    std::vector<Axis> candidates = walk.outer;
    const std::size_t kept = candidates.size();
    const std::size_t first_candidate = job.is_reduction() || sequence.empty() ? 0 : sequence.size() - 1;
    if (!job.fold->accumulator.needs_order())
        candidates.insert(candidates.end(), sequence.begin() + static_cast<std::ptrdiff_t>(first_candidate),
                          sequence.end());
    std::size_t best = best_for_lanes(candidates, job.is_reduction() ? input_pace : result_pace);
    if (best >= kept) best = best_for_lanes(candidates, input_pace);
    const bool is_along = best >= kept && !candidates.empty();
    walk.kind = is_along ? Design::Kind::Along : Design::Kind::Across;
    walk.columns = is_along ? take(sequence, first_candidate + best - kept, job) : take(walk.outer, best, job);
}

int strip_for(const Job& job, const Walk& walk, const Tuning& tuning) {
    const bool is_input_near = walk.columns.pace <= near;
    const bool is_result_near = job.is_reduction() ? is_input_near : walk.columns.result_pace() <= near;
    if (tuning.style == Style::Group || walk.columns.count <= walk.lanes || size_of(job.sequence) <= few_rows) return 0;
    if (is_input_near && is_result_near) return tuning.strip;
    return is_input_near || is_result_near ? std::min<int>(tuning.strip, far_columns) : 0;
}

}  // namespace

Walk plan_map(const Job& job, const Tuning& tuning) {
    Walk walk{.rows = job.unit_axis(), .outer = job.kept};
    walk.columns = take(walk.outer, best_for_lanes(walk.outer, result_pace), job);
    walk.lines = take(walk.outer, best_for_lines(walk.outer, walk.columns, job), job);
    walk.lanes = lanes_for(job, walk.columns, tuning);
    const Index usual = tuning.usual_steps * walk.lanes;
    std::vector<int> crossed = inputs_along(walk.lines, walk.columns, job);
    if (tuning.style == Style::Group && walk.lanes > 1 && !crossed.empty() && walk.lines.count >= least_columns) {
        crossed.resize(std::min(crossed.size(), tile_limit));
        walk.tiled = crossed;
        walk.tile_columns = walk.tile_lines = walk.lanes;
        return walk;
    }
    const bool is_crossed = !crossed.empty() || walk.lines.result_pace() < walk.columns.result_pace();
    walk.tile_columns =
        tile_within(is_crossed ? std::max(std::min(far_columns, usual), usual / walk.lines.count) : usual, walk);
    walk.tile_lines = std::clamp<Index>(usual / walk.tile_columns, 1, walk.lines.count);
    return walk;
}

Walk plan_fold(const Job& job, const Tuning& tuning) {
    Walk walk{.planes = job.sequence, .outer = job.kept};
    choose_columns(job, walk.planes, walk);
    walk.rows = take(walk.planes, walk.planes.size() - 1, job);
    walk.lines = take_fastest(walk.outer, job);
    walk.lanes = lanes_for(job, walk.columns, tuning);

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
            most = std::min(most, usual / std::min(walk.lines.count, least_columns));
        walk.tile_lines = usual / length;
    } else {
        walk.strip = strip_for(job, walk, tuning);
        walk.tile_columns = tile_within(walk.strip > 0 ? walk.strip : usual / length, walk);
        side_by_side = walk.strip > 0 ? walk.tile_columns : walk.lanes;
        walk.tile_lines = usual / length / walk.tile_columns;
    }
    walk.tile_lines = std::clamp<Index>(walk.tile_lines, 1, walk.lines.count);

    const Index size = size_of(job.kept) * length;
    if (!job.fold->accumulator.needs_order())
        most = std::min(most, std::max(tuning.least_steps * walk.lanes, divide_up(size, tuning.wanted_tasks)));
    walk.longest = std::max(most / side_by_side, least_columns);
    return walk;
}

std::optional<std::size_t> fast_axis_before_last(const Job& job) {
    std::vector<Axis> all = job.sequence;
    all.insert(all.end(), job.kept.begin(), job.kept.end());
    const std::size_t best = best_for_lanes(all, input_pace);
    return best + 1 < job.sequence.size() ? std::optional(best) : std::nullopt;
}

}  // namespace concord::arrays
