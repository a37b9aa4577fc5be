#include "core/arrays/scan.hpp"

#include "core/arrays/window.hpp"

namespace concord::arrays {
namespace {

/// With a larger face, slabs would need more memory than they are allowed.
constexpr Index face_limit = 1 << 22;

struct Cut {
    int axis;
    Index thickness;
};

/// Where slabs have the longest runs in memory, among the axes whose faces are small.
Cut choose_cut(const Scan& scan, Index slab) {
    const std::vector<Index> paces = scan.source.paces();
    Cut best{};
    std::pair<Index, Index> best_rank{-size_limit - 1, 0};
    for (int axis = 0; axis < scan.source.rank(); ++axis) {
        // Merged axes come in order only along the first.
        if (scan.work.runs.size() == 1 && axis != scan.work.runs[0][0] && scan.work.runs_along(axis)) continue;
        const Index face = scan.source.size() / scan.source.shape()[axis];
        const Index thickness = std::max<Index>(slab / face, 1);
        const Index stride = std::abs(scan.result.view.layout.strides[axis]);
        const bool is_whole = scan.source.shape() == scan.result.view.shape();
        const Index pace = std::min(is_whole && stride != 0 ? std::min(paces[axis], stride) : paces[axis], slab);
        const std::pair rank{-std::max(face, slab), pace * thickness};
        if (rank <= best_rank) continue;
        best_rank = rank;
        best = {axis, std::min(thickness, scan.source.shape()[axis])};
    }
    return best;
}

class Scanner {
public:
    Scanner(const Scan& scan, Launcher& launcher)
        : scan_(scan),
          launcher_(launcher),
          accumulator_(Accumulator::of(scan.work.combine, scan.work.type(), launcher.tuning().has_double)),
          cut_(choose_cut(scan, launcher.tuning().slab)) {
        Shape shape = scan.source.shape();
        const Index length = shape[cut_.axis];
        const bool is_whole = shape == scan.result.view.shape();
        // Rounding between the axes would show wherever later sums cancel.
        const bool stays_wide = scan.work.runs.size() > 1 && accumulator_.type != scan.work.type() &&
                                scan.source.size() / length <= face_limit;
        if (is_whole && !stays_wide && (!scan.spares_memory || scan.source.size() / length > face_limit))
            cut_.thickness = length;

        shape[cut_.axis] = cut_.thickness;
        if (stays_wide) wide_ = blank_leaf(accumulator_.type, shape, scan.source);
        if (!is_whole) staging_ = blank_leaf(scan.work.type(), shape, scan.source);
        for (const Axes& run : scan.work.runs) {
            if (run[0] != cut_.axis || cut_.thickness == length) continue;
            for (const int axis : run) shape[axis] = 1;
            carry_ = blank_leaf(accumulator_.type, shape, scan.source);
        }
    }

    void run() {
        const Index length = scan_.source.shape()[cut_.axis];
        for (Index start = 0; start < length; start += cut_.thickness) {
            const Range slab{start, 1, std::min(cut_.thickness, length - start)};
            const Leaf target = staging_ ? start_of(*staging_, slab) : scan_.result.sliced(cut_.axis, slab);
            Formula source = scan_.source.sliced(cut_.axis, slab);
            for (const Axes& axes : scan_.work.runs) {
                const Leaf to = wide_ && &axes != &scan_.work.runs.back() ? start_of(*wide_, slab) : target;
                scan_once(source, to, axes, start == 0);
                source = Formula::of(to);
            }
            if (staging_) keep_wanted(source, slab);
        }
    }

private:
    Leaf start_of(const Leaf& room, Range slab) const { return room.sliced(cut_.axis, {0, 1, slab.count}); }

    void scan_once(const Formula& source, const Leaf& to, const Axes& axes, bool is_first_slab) {
        const bool is_carried = carry_ && axes[0] == cut_.axis;
        const Leaf carry = is_carried ? carry_->viewed(carry_->view.layout.broadcast(source.shape())) : Leaf{};
        Job job = Job::of(source, to, axes, is_carried ? &carry : nullptr);
        job.fold = {.accumulator = accumulator_,
                    .is_scan = true,
                    .is_exclusive = scan_.work.is_exclusive,
                    .reads_carry = is_carried && !is_first_slab,
                    .writes_carry = is_carried};
        run_job(std::move(job), launcher_);
    }

    void keep_wanted(Formula scanned_slab, Range slab) {
        const Overlap shared = overlap(scan_.wanted[cut_.axis], slab);
        if (shared.in_slab.count == 0) return;
        for (int axis = 0; axis < scanned_slab.rank(); ++axis)
            scanned_slab = scanned_slab.sliced(axis, axis == cut_.axis ? shared.in_slab : scan_.wanted[axis]);
        run_job(Job::of(scanned_slab, scan_.result.sliced(cut_.axis, shared.in_range)), launcher_);
    }

    const Scan& scan_;
    Launcher& launcher_;
    Accumulator accumulator_;
    Cut cut_;
    /// A slab between two runs, a slab that is not all wanted, and the totals that one slab hands to the next.
    std::optional<Leaf> wide_;
    std::optional<Leaf> staging_;
    std::optional<Leaf> carry_;
};

}  // namespace

void run_scan(const Scan& scan, Launcher& launcher) {
    Scanner(scan, launcher).run();
}

Leaf blank_leaf(Type type, const Shape& shape, const Formula& like) {
    const std::vector<Index> paces = like.paces();
    Axes order = all_axes(like.rank());
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return paces[axis]; });
    const Layout layout = Layout::dense(shape, order);
    return {.view = {type, layout}, .buffer = blank_buffer(type, layout.size())};
}

}  // namespace concord::arrays
