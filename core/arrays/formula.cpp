#include "core/arrays/formula.hpp"

#include <cmath>
#include <cstdlib>

namespace concord::arrays {
namespace {

using kernel::Op;

/// Each leaf is an argument of the kernel, and drivers limit those. A list may double this.
constexpr std::size_t leaf_limit = 24;

Formula deferred(Work work) {
    const Array view{work.type(), Layout::dense(work.shape())};
    return Formula::of(Leaf{view, std::make_shared<Work>(std::move(work))});
}

template <typename Change>
Formula with_layouts(Formula formula, Change change) {
    for (Leaf& leaf : formula.leaves) leaf.view.layout = change(leaf.view.layout);
    return formula;
}

/// `offsets` along one axis of `shape`, repeated along the others.
Array offset_table(const std::vector<Index>& offsets, int axis, const Shape& shape) {
    Axes axes(shape.size(), new_axis);
    axes[axis] = 0;
    const Array table = Array::of(offsets, {std::ssize(offsets)});
    return table.viewed(table.layout.rearranged(axes).broadcast(shape));
}

Formula sum_of_nothing(Type type, bool is_mean) {
    if (!is_mean) return Formula::of(Array::of(type, std::vector<std::byte>(bytes_of(type)), {}));
    return Formula::of(type == Type::Float32 ? Array::of(std::vector<float>{NAN}, {})
                                             : Array::of(std::vector<double>{NAN}, {}));
}

}  // namespace

std::vector<Index> Formula::paces() const {
    std::vector<Index> best;
    Index largest = 0;
    std::vector<Index> found(rank());
    for (const Leaf& leaf : leaves) {
        for (int axis = 0; axis < rank(); ++axis) {
            const Index stride = std::abs(leaf.view.layout.strides[axis]);
            if (stride != 0) found[axis] = leaf.is_list() ? leaf.list_pace : stride;
        }
        if (leaf.is_list()) continue;
        Index distinct = 1;
        for (int axis = 0; axis < rank(); ++axis) distinct *= found[axis] == 0 ? 1 : shape()[axis];
        if (distinct > largest) best = found;
        largest = std::max(largest, distinct);
        found.assign(rank(), 0);
    }
    std::replace(best.begin(), best.end(), Index{0}, size_limit);
    return best;
}

Formula Formula::sliced(int axis, Range range) const {
    return with_layouts(*this, [&](const Layout& layout) { return layout.sliced(axis, range); });
}

Formula Formula::rearranged(const Axes& axes) const {
    return with_layouts(*this, [&](const Layout& layout) { return layout.rearranged(axes); });
}

Formula Formula::broadcast(const Shape& to) const {
    return with_layouts(*this, [&](const Layout& layout) { return layout.broadcast(to); });
}

Formula Formula::taken(int axis, const std::vector<Index>& indices) const {
    if (indices.empty()) return sliced(axis, {0, 1, 0});
    const Range even{indices[0], indices.size() > 1 ? indices[1] - indices[0] : 1, std::ssize(indices)};
    const auto is_uneven = [&](Index a, Index b) { return b - a != even.step; };
    if (even.step != 0 && std::adjacent_find(indices.begin(), indices.end(), is_uneven) == indices.end())
        return sliced(axis, even);
    if (leaves.size() > leaf_limit) return deferred({Work::Kind::Copy, *this}).taken(axis, indices);

    Shape to = shape();
    to[axis] = even.count;
    Formula result{.steps = steps};
    for (const Leaf& leaf : leaves) {
        const Layout& layout = leaf.view.layout;
        const Index stride = layout.strides[axis];
        if (stride != 0) {
            std::vector<Index> offsets = indices;
            for (Index& index : offsets)
                index = leaf.is_list() ? leaf.view.at<Index>(layout.offset + index * stride) : index * stride;
            result.leaves.push_back({.view = offset_table(offsets, axis, to),
                                     .list_pace = leaf.is_list() ? leaf.list_pace : std::abs(stride)});
            if (leaf.is_list()) continue;
        }
        result.leaves.push_back(leaf.viewed(layout.sliced(axis, {0, 1, 1}).broadcast(to)));
    }
    return result;
}

Formula Formula::converted(Type to) const {
    Formula result = *this;
    if (to != type()) result.steps.push_back({Op::Convert, to});
    return result;
}

Formula Formula::negated() const {
    Formula result = *this;
    result.steps.push_back({Op::Negate, type()});
    return result;
}

Formula combined(Op op, Formula a, Formula b) {
    assert(a.shape() == b.shape() && a.type() == b.type());
    while (a.leaves.size() + b.leaves.size() > leaf_limit) {
        Formula& longer = a.leaves.size() > b.leaves.size() ? a : b;
        longer = deferred({Work::Kind::Copy, longer});
    }
    a.leaves.insert(a.leaves.end(), b.leaves.begin(), b.leaves.end());
    a.steps.insert(a.steps.end(), b.steps.begin(), b.steps.end());
    a.steps.push_back({op, b.type()});
    return a;
}

Shape Work::shape() const {
    Shape result = source.shape();
    if (kind == Kind::Reduction) {
        for (const int axis : runs[0]) result[axis] = 1;
    }
    return result;
}

bool Work::runs_along(int axis) const {
    return std::any_of(runs.begin(), runs.end(),
                       [&](const Axes& run) { return std::count(run.begin(), run.end(), axis) > 0; });
}

Formula scanned(const Formula& source, Combine combine, std::vector<Axes> runs, bool is_exclusive) {
    if (!runs[0].empty()) return deferred({Work::Kind::Scan, source, combine, std::move(runs), is_exclusive});
    // Over no axis, each element is a sequence by itself.
    Axes longer = all_axes(source.rank());
    longer.push_back(new_axis);
    return scanned(source.rearranged(longer), combine, {{source.rank()}}, is_exclusive)
        .rearranged(all_axes(source.rank()));
}

Formula reduced(const Formula& source, Combine combine, const Axes& axes, bool is_mean) {
    const Work work{Work::Kind::Reduction, source, combine, {axes}, false, is_mean};
    Axes kept = all_axes(source.rank());
    std::erase_if(kept, [&](int axis) { return work.runs_along(axis); });
    return (source.size() > 0 ? deferred(work) : sum_of_nothing(work.type(), is_mean).broadcast(work.shape()))
        .rearranged(kept);
}

bool uses_float64(const Formula& formula) {
    return std::any_of(formula.steps.begin(), formula.steps.end(),
                       [](Step step) { return step.type == Type::Float64; }) ||
           std::any_of(formula.leaves.begin(), formula.leaves.end(),
                       [](const Leaf& leaf) { return leaf.pending && uses_float64(leaf.pending->source); });
}

}  // namespace concord::arrays
