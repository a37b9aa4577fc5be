#include "core/arrays/execution/array_pass.hpp"

namespace concord::arrays {
namespace {

bool continues(const Axis& outer, const Axis& inner) {
    return std::equal(outer.strides.begin(), outer.strides.end(), inner.strides.begin(),
                      [&](Index far, Index near) { return far % inner.count == 0 && far / inner.count == near; });
}

void merge(std::vector<Axis>& axes) {
    std::vector<Axis> merged;
    for (Axis& axis : axes) {
        if (axis.count == 1) continue;
        if (!merged.empty() && continues(merged.back(), axis)) {
            axis.count *= merged.back().count;
            merged.pop_back();
        }
        merged.push_back(std::move(axis));
    }
    axes = std::move(merged);
}

}  // namespace

Axis Axis::coarser(Index length, Index pieces) const {
    Axis result{pieces, strides, pace >= size_limit ? pace : pace * length};
    for (Index& stride : result.strides) stride *= length;
    return result;
}

ArrayPass ArrayPass::of(const Formula& formula, const Leaf& result, const Axes& sequence, const Leaf* carry) {
    const Leaf no_carry{{result.view.type, Layout{}.broadcast(formula.shape())}};
    std::vector<const Leaf*> leaves{&result, carry != nullptr ? carry : &no_carry};
    for (const Leaf& leaf : formula.leaves) leaves.push_back(&leaf);

    ArrayPass job{formula.steps};
    const std::vector<Index> paces = formula.paces();
    std::vector<Axis> axes(formula.rank());
    for (int a = 0; a < formula.rank(); ++a) axes[a] = {formula.shape()[a], {}, paces[a]};
    for (const Leaf* leaf : leaves) {
        const Array& view = leaf->view;
        assert(view.shape() == formula.shape());
        job.operands.push_back({leaf->buffer, view.type, view.layout.offset, view.is_swapped, leaf->is_list()});
        for (int a = 0; a < formula.rank(); ++a) axes[a].strides.push_back(view.layout.strides[a]);
    }
    for (const int a : sequence) job.sequence.push_back(axes[a]);
    for (int a = 0; a < formula.rank(); ++a) {
        if (std::count(sequence.begin(), sequence.end(), a) == 0) job.kept.push_back(axes[a]);
    }
    return job;
}

void ArrayPass::tidy() {
    if (is_reduction()) {
        for (std::vector<Axis>* axes : {&kept, &sequence}) std::ranges::stable_sort(*axes, std::greater(), &Axis::pace);
    } else {
        std::ranges::stable_sort(kept, std::greater(), &Axis::result_pace);
    }
    merge(kept);
    merge(sequence);
}

ArrayPass ArrayPass::part(Index start, Index count) const {
    ArrayPass job = *this;
    job.sequence[0].count = count;
    for (std::size_t i = 0; i < operands.size(); ++i) job.operands[i].offset += start * sequence[0].strides[i];
    return job;
}

Index size_of(std::span<const Axis> axes) {
    Index size = 1;
    for (const Axis& axis : axes) size *= axis.count;
    return size;
}

}  // namespace concord::arrays
