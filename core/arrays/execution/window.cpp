#include "core/arrays/execution/window.hpp"

#include <algorithm>

namespace concord::arrays {

Window Window::of(const Layout& view, const Shape& shape) {
    const Layout whole = Layout::dense(shape);
    Window window{.view_axes = Axes(shape.size(), new_axis), .result_axes = Axes(view.rank(), new_axis)};
    for (int axis = 0; axis < whole.rank(); ++axis) {
        const Index unit = whole.strides[axis];
        Range& range = window.ranges.emplace_back(Range{unit == 0 ? 0 : view.offset / unit % shape[axis], 1, 1});
        // A step is shorter than its axis, so the size of a stride tells which axis it is on.
        for (int shown = 0; shown < view.rank(); ++shown) {
            const Index stride = view.strides[shown];
            if (std::abs(stride) < unit || std::abs(stride) >= unit * shape[axis]) continue;
            range = {range.start, stride / unit, view.shape[shown]};
            window.view_axes[axis] = shown;
            window.result_axes[shown] = axis;
        }
    }
    return window;
}

Shape Window::shape() const {
    Shape counts;
    for (const Range& range : ranges) counts.push_back(range.count);
    return counts;
}

Overlap overlap(Range range, Range slab) {
    const auto before = [&](Index index) {
        return std::min(divide_up(std::max<Index>(index - range.start, 0), range.step), range.count);
    };
    const Index first = before(slab.start);
    const Index count = before(slab.start + slab.count) - first;
    return {{range.start + first * range.step - slab.start, range.step, count}, {first, 1, count}};
}

}  // namespace concord::arrays
