#include "core/arrays/layout.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <ranges>

#include "core/base/text.hpp"

namespace concord::arrays {

Layout Layout::dense(const Shape& shape) {
    return dense(shape, all_axes(static_cast<int>(shape.size())));
}

Layout Layout::dense(const Shape& shape, const Axes& order) {
    Layout layout{shape, std::vector<Index>(shape.size())};
    Index stride = 1;
    for (const int axis : std::views::reverse(order)) {
        if (shape[axis] <= 1) continue;
        layout.strides[axis] = stride;
        stride *= shape[axis];
    }
    return layout;
}

Index Layout::size() const {
    return size_of(shape);
}

Index Layout::distinct_size() const {
    Index distinct = 1;
    for (int axis = 0; axis < rank(); ++axis) distinct *= strides[axis] == 0 ? 1 : shape[axis];
    return distinct;
}

Layout Layout::sliced(int axis, Range range) const {
    Layout result = *this;
    result.shape[axis] = range.count;
    result.strides[axis] = range.count > 1 ? strides[axis] * range.step : 0;
    if (range.count == 0) return result;
    assert(std::min(range.start, range.last()) >= 0 && std::max(range.start, range.last()) < shape[axis]);
    result.offset += strides[axis] * range.start;
    return result;
}

Layout Layout::rearranged(const Axes& axes) const {
    Layout result{.offset = offset};
    for (const int axis : axes) {
        result.shape.push_back(axis == new_axis ? 1 : shape[axis]);
        result.strides.push_back(axis == new_axis ? 0 : strides[axis]);
    }
    return result;
}

Layout Layout::broadcast(const Shape& to) const {
    Layout result{to, std::vector<Index>(to.size()), offset};
    const std::size_t added = to.size() - shape.size();
    for (int axis = 0; axis < rank(); ++axis) {
        assert(shape[axis] == 1 || shape[axis] == to[added + axis]);
        result.strides[added + axis] = shape[axis] == 1 ? 0 : strides[axis];
    }
    return result;
}

Axes all_axes(int rank) {
    Axes axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

Axes reversed_axes(int rank) {
    Axes axes(rank);
    std::iota(axes.rbegin(), axes.rend(), 0);
    return axes;
}

Index size_of(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

bool is_within_size_limit(const Shape& shape) {
    Index room = size_limit;
    for (const Index length : shape) room /= std::max<Index>(length, 1);
    return room > 0;
}

std::string describe(const Shape& shape) {
    std::vector<std::string> lengths;
    for (const Index length : shape) lengths.push_back(std::to_string(length));
    return "(" + join(lengths, ", ") + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace concord::arrays
