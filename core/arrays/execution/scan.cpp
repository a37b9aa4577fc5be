#include "core/arrays/execution/scan.hpp"

#include "core/arrays/execution/window.hpp"

namespace concord::arrays {
namespace {

/// A larger slab is used only where there is no other way, since it takes more memory than is allowed.
constexpr Index slab_limit = 1 << 22;

/// A range for each axis.
using Box = std::vector<Range>;

/// Merged axes come in order only if each is cut after those before it are down to one index.
bool may_cut(const Work& work, const Shape& slab, int axis) {
    if (work.runs.size() > 1 || !work.runs_along(axis)) return true;
    return *std::ranges::find_if(work.runs[0], [&](int first) { return first == axis || slab[first] > 1; }) == axis;
}

/// Cuts where the slab keeps the longest runs in memory. Scans in turn have one cut, since each needs a carry.
Shape slab_shape(const Scan& scan, Index wanted) {
    const std::vector<Index> paces = scan.source.paces();
    Shape slab = scan.source.shape();
    const bool is_whole = slab == scan.result.view.shape();
    while (size_of(slab) > wanted) {
        const auto face = [&](int axis) { return size_of(slab) / slab[axis]; };
        const auto thickness = [&](int axis) { return std::max<Index>(wanted / face(axis), 1); };
        const auto merit = [&](int axis) {
            const Index stride = is_whole ? std::abs(scan.result.view.layout.strides[axis]) : wanted;
            return std::pair(-std::max(face(axis), wanted), std::min({paces[axis], stride, wanted}) * thickness(axis));
        };
        Axes axes = all_axes(scan.source.rank());
        std::erase_if(axes, [&](int axis) { return slab[axis] == 1 || !may_cut(scan.work, slab, axis); });
        const int best = std::ranges::max(axes, {}, merit);
        slab[best] = thickness(best);
        if (scan.work.runs.size() > 1) break;
    }
    return slab;
}

template <typename Sliceable>
Sliceable boxed(Sliceable whole, const Box& box) {
    for (int axis = 0; axis < std::ssize(box); ++axis) whole = whole.sliced(axis, box[axis]);
    return whole;
}

class Scanner {
public:
    Scanner(const Scan& scan, Launcher& launcher)
        : scan_(scan),
          launcher_(launcher),
          accumulator_(Accumulator::of(scan.work.combine, scan.work.type(), launcher.tuning().has_double)),
          slab_(slab_shape(scan, launcher.tuning().slab)) {
        const Shape& whole = scan.source.shape();
        const bool is_whole = whole == scan.result.view.shape();
        const bool is_small = size_of(slab_) <= slab_limit;
        // Rounding between the axes would show wherever later sums cancel.
        const bool stays_wide = is_small && scan.work.runs.size() > 1 && accumulator_.type != scan.work.type();
        if (is_whole && !stays_wide && !(is_small && scan.spares_memory)) slab_ = whole;

        if (stays_wide) wide_ = blank_leaf(accumulator_.type, slab_, scan.source);
        if (!is_whole) staging_ = blank_leaf(scan.work.type(), slab_, scan.source);
        order_ = all_axes(scan.source.rank());
        for (const Axes& run : scan.work.runs) {
            if (std::ranges::all_of(run, [&](int axis) { return slab_[axis] == whole[axis]; })) continue;
            Shape face = slab_;
            for (const int axis : run) {
                face[axis] = 1;
                std::erase(order_, axis);
                order_.push_back(axis);
            }
            const Leaf totals = blank_leaf(accumulator_.type, face, scan.source);
            carry_ = totals.viewed(totals.view.layout.broadcast(slab_));
            carried_run_ = &run;
        }
    }

    /// Takes every slab that starts as `box` does on the first `depth` axes of the order.
    void run(Box& box, std::size_t depth) {
        if (depth == order_.size()) {
            scan_slab(box);
            return;
        }
        const int axis = order_[depth];
        const Index length = scan_.source.shape()[axis];
        for (Index start = 0; start < length; start += slab_[axis]) {
            box[axis] = {start, 1, std::min(slab_[axis], length - start)};
            run(box, depth + 1);
        }
    }

private:
    void scan_slab(const Box& box) {
        Box from_origin = box;
        for (Range& range : from_origin) range.start = 0;
        const Leaf target = staging_ ? boxed(*staging_, from_origin) : boxed(scan_.result, box);
        Formula source = boxed(scan_.source, box);
        for (const Axes& axes : scan_.work.runs) {
            const Leaf to = wide_ && &axes != &scan_.work.runs.back() ? boxed(*wide_, from_origin) : target;
            const bool is_carried = &axes == carried_run_;
            const Leaf carry = is_carried ? boxed(carry_, from_origin) : Leaf{};
            ArrayPass job = ArrayPass::of(source, to, axes, is_carried ? &carry : nullptr);
            job.fold = {
                .accumulator = accumulator_,
                .is_scan = true,
                .is_exclusive = scan_.work.is_exclusive,
                .reads_carry = is_carried && std::ranges::any_of(axes, [&](int axis) { return box[axis].start > 0; }),
                .writes_carry = is_carried};
            run_job(std::move(job), launcher_);
            source = Formula::of(to);
        }
        if (staging_) keep_wanted(source, box);
    }

    void keep_wanted(Formula slab, const Box& box) {
        Leaf result = scan_.result;
        for (int axis = 0; axis < slab.rank(); ++axis) {
            const Overlap shared = overlap(scan_.wanted[axis], box[axis]);
            if (shared.in_slab.count == 0) return;
            slab = slab.sliced(axis, shared.in_slab);
            result = result.sliced(axis, shared.in_range);
        }
        run_job(ArrayPass::of(slab, result), launcher_);
    }

    const Scan& scan_;
    Launcher& launcher_;
    Accumulator accumulator_;
    Shape slab_;
    /// Of the slabs, slowest first. The run that they cut comes last, so that one carry serves.
    Axes order_;
    const Axes* carried_run_ = nullptr;
    Leaf carry_;
    /// A slab between two runs, and one that is not all wanted.
    std::optional<Leaf> wide_;
    std::optional<Leaf> staging_;
};

}  // namespace

void run_scan(const Scan& scan, Launcher& launcher) {
    Box box(scan.source.rank());
    Scanner(scan, launcher).run(box, 0);
}

Leaf blank_leaf(Type type, const Shape& shape, const Formula& like) {
    const std::vector<Index> paces = like.paces();
    Axes order = all_axes(like.rank());
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return paces[axis]; });
    const Layout layout = Layout::dense(shape, order);
    return {.view = {type, layout}, .buffer = blank_buffer(type, layout.size())};
}

}  // namespace concord::arrays
