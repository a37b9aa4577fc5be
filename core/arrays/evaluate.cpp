// A pending result is computed where its reader's own will go, if it fits there, and the reader then works in place.
#include "core/arrays/evaluate.hpp"

#include <utility>

#include "core/arrays/execution/pieces.hpp"
#include "core/arrays/execution/scan.hpp"
#include "core/arrays/execution/window.hpp"
#include "core/base/stopwatch.hpp"

namespace concord::arrays {
namespace {

using device::Buffer;

/// Beside a larger intermediate result, mapped files give up their memory as they are read.
constexpr Index large_bytes = 32 << 20;

/// A larger part of a file is left to be read as it is reached, which Stop can interrupt.
constexpr std::size_t loaded_bytes = 512 << 20;

/// Roughly how many elements its launches will have.
double effort_of(const Formula& formula) {
    auto effort = formula.steps.size() > 1 || !formula.leaves.back().pending ? static_cast<double>(formula.size()) : 0;
    for (const Leaf& leaf : formula.leaves) {
        if (!leaf.pending) continue;
        const Work& work = *leaf.pending;
        effort += effort_of(work.source) +
                  static_cast<double>(work.source.size()) * std::max<double>(std::ssize(work.runs) - 1, 0);
    }
    return effort;
}

/// The bytes that a view reaches, or all if that is most of them and within `limit`.
std::span<const std::byte> reach_of(const Array& view, Index limit) {
    Index low = view.layout.offset;
    Index high = low;
    for (int axis = 0; axis < view.layout.rank(); ++axis) {
        const Index extent = view.layout.strides[axis] * (view.shape()[axis] - 1);
        (extent < 0 ? low : high) += extent;
    }
    const auto reach = view.bytes.subspan(low * bytes_of(view.type), (high - low + 1) * bytes_of(view.type));
    return reach.size() > view.bytes.size() / 2 && std::ssize(view.bytes) <= limit ? view.bytes : reach;
}

class FormulaEvaluator {
public:
    FormulaEvaluator(device::Device& device, const Tuning& tuning, const Control& control, double effort)
        : control_(control), effort_(effort), launcher_(device, tuning, [this](Index size) { after_launch(size); }) {}

    double load_seconds() const { return load_seconds_; }
    double compile_seconds() const { return launcher_.compile_seconds(); }

    void fill(Formula formula, const Leaf& result) {
        resolve(formula, &result);
        if (formula.steps.size() > 1 || formula.leaves.back().buffer != result.buffer)
            run_job(ArrayPass::of(formula, result), launcher_);
    }

    /// Each piece has buffers of its own. Its result travels to the host while the next is sent and computed.
    void fill_in_pieces(const Formula& formula, Cut cut, const Array& result) {
        const Index count = formula.shape()[cut.axis];
        const std::size_t index_bytes = result.bytes.size() / count;
        std::shared_ptr<Buffer> before;
        for (Index start = 0; start < count; start += cut.length) {
            const Formula piece = formula.sliced(cut.axis, {start, 1, std::min(cut.length, count - start)});
            const std::span bytes = std::span(const_cast<std::byte*>(result.bytes.data()), result.bytes.size())
                                        .subspan(start * index_bytes, piece.shape()[cut.axis] * index_bytes);
            const auto buffer = std::make_shared<Buffer>(result.type, bytes, result.pages, Buffer::Loan::ToFill);
            fill(piece, {.view = {result.type, Layout::dense(piece.shape()), bytes, result.pages}, .buffer = buffer});
            buffer->start_download(buffer->size());
            if (before) before->on_host(false);
            before = buffer;
            lent_.clear();
        }
        before->on_host(false);
    }

private:
    struct Lent {
        Array view;
        std::span<const std::byte> bytes;
        std::shared_ptr<Buffer> buffer;
        bool is_loaded = false;
    };

    void after_launch(Index size) {
        control_.throw_if_stopped();
        done_ += static_cast<double>(size);
        if (control_.on_progress) control_.on_progress(std::min(done_ / effort_, 1.0));
        if (!spares_memory_) return;
        for (const Lent& lent : lent_) lent.view.pages->evict();
    }

    /// Puts every leaf in a buffer. One may go in `destination`, which has the formula's shape.
    void resolve(Formula& formula, const Leaf* destination) {
        Leaf* in_place = nullptr;
        for (std::size_t i = 0; i < formula.leaves.size(); ++i) {
            Leaf& leaf = formula.leaves[i];
            const bool fits = destination != nullptr && leaf.view.type == destination->view.type &&
                              !formula.has_list(i) && leaf.view.layout.distinct_size() == formula.size();
            if (!leaf.pending) {
                lend(leaf, formula.has_list(i));
            } else if (fits && in_place == nullptr) {
                in_place = &leaf;
            } else {
                leaf = computed_apart(leaf, formula.has_list(i));
            }
        }
        if (in_place == nullptr) return;
        const Window window = Window::of(in_place->view.layout, in_place->pending->shape());
        compute(*in_place->pending, window.ranges,
                destination->viewed(destination->view.layout.rearranged(window.view_axes)));
        *in_place = *destination;
    }

    /// A device with memory of its own gets only the part that is read.
    void lend(Leaf& leaf, bool has_list) {
        Array& view = leaf.view;
        const std::span<const std::byte> needed =
            has_list ? view.bytes : reach_of(view, launcher_.tuning().piece_bytes);
        auto lent = std::ranges::find_if(lent_, [&](const Lent& other) {
            return other.view.pages == view.pages && other.view.type == view.type &&
                   other.view.is_swapped == view.is_swapped && other.bytes.begin() <= needed.begin() &&
                   needed.end() <= other.bytes.end();
        });
        if (lent == lent_.end()) {
            const std::span bytes(const_cast<std::byte*>(needed.data()), needed.size());
            lent = lent_.insert(
                lent, {view, needed, std::make_shared<Buffer>(view.type, bytes, view.pages, Buffer::Loan::ToRead)});
        }
        const auto used = static_cast<std::size_t>(view.layout.distinct_size()) * bytes_of(view.type);
        if (!spares_memory_ && needed.size() <= std::min(16 * used, loaded_bytes) &&
            !std::exchange(lent->is_loaded, true)) {
            const Stopwatch watch;
            view.pages->load(needed);
            load_seconds_ += watch.seconds();
        }
        view.layout.offset -= (lent->bytes.data() - view.bytes.data()) / bytes_of(view.type);
        leaf.buffer = lent->buffer;
    }

    Leaf computed_apart(const Leaf& leaf, bool has_list) {
        const Work& work = *leaf.pending;
        const Layout whole = Layout::dense(work.shape());
        const Window window = Window::of(has_list ? whole : leaf.view.layout, work.shape());
        Leaf destination = blank_leaf(work.type(), window.shape(), work.source);
        if (has_list) destination.view.layout = whole;  // as the list's offsets take it to be
        spares_memory_ = spares_memory_ || destination.view.layout.size() * bytes_of(work.type()) > large_bytes;
        compute(work, window.ranges, destination);
        return destination.viewed(
            has_list ? leaf.view.layout
                     : destination.view.layout.rearranged(window.result_axes).broadcast(leaf.view.shape()));
    }

    /// Stores the `wanted` part of a work's result.
    void compute(const Work& work, std::vector<Range> wanted, Leaf result) {
        Formula source = work.source;
        for (int axis = 0; axis < source.rank(); ++axis) {
            Range& range = wanted[axis];
            if (range.step < 0) {
                range = range.reversed();
                result = result.sliced(axis, Range{0, 1, range.count}.reversed());
            }
            if (!work.runs_along(axis)) source = source.sliced(axis, std::exchange(range, {0, 1, range.count}));
        }
        if (work.kind == Work::Kind::Copy) {
            fill(source, result);
        } else if (work.kind == Work::Kind::Reduction) {
            reduce(work, source, result);
        } else {
            for (const Axes& run : work.runs) source = source.sliced(run[0], {0, 1, wanted[run[0]].last() + 1});
            resolve(source, source.shape() == result.view.shape() ? &result : nullptr);
            run_scan({work, source, wanted, result, spares_memory_}, launcher_);
        }
    }

    void reduce(const Work& work, Formula source, const Leaf& result) {
        resolve(source, nullptr);
        ArrayPass job =
            ArrayPass::of(source, result.viewed(result.view.layout.broadcast(source.shape())), work.runs[0]);
        job.fold = {.accumulator = Accumulator::of(work.combine, work.type(), launcher_.tuning().has_double),
                    .divisor = work.is_mean ? size_of(job.sequence) : 0};
        run_job(std::move(job), launcher_);
    }

    const Control& control_;
    double effort_;
    double done_ = 0;
    double load_seconds_ = 0;
    bool spares_memory_ = false;
    std::vector<Lent> lent_;
    Launcher launcher_;
};

}  // namespace

Evaluation evaluate(const Formula& formula, device::Device& device, const Control& control) {
    return evaluate(formula, device, Tuning::of(device), control);
}

Evaluation evaluate(const Formula& formula, device::Device& device, const Tuning& tuning, const Control& control) {
    const Stopwatch watch;
    const auto pages = std::make_shared<Pages>(formula.size() * bytes_of(formula.type()));
    const Array result{formula.type(), Layout::dense(formula.shape()), pages->bytes(), pages};
    if (formula.size() == 0) return {result};
    FormulaEvaluator evaluator(device, tuning, control, effort_of(formula));
    if (const std::optional<Cut> cut = cut_into_pieces(formula, tuning.piece_bytes)) {
        evaluator.fill_in_pieces(formula, *cut, result);
    } else {
        const Leaf destination{.view = result, .buffer = blank_buffer(result.type, pages)};
        evaluator.fill(formula, destination);
        destination.buffer->on_host(false);
    }
    const double load = evaluator.load_seconds();
    const double compile = evaluator.compile_seconds();
    return {result, load, compile, watch.seconds() - load - compile};
}

}  // namespace concord::arrays
