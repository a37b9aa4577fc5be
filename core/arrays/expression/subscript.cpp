#include "core/arrays/expression/subscript.hpp"

#include <fmt/core.h>

#include "core/arrays/expression/number.hpp"
#include "core/base/text.hpp"

namespace concord::arrays {
namespace {

using language::Expression;
using Kind = Expression::Kind;

/// An integer or a list.
bool picks(const Expression& item) {
    return item.kind != Kind::Slice && item.kind != Kind::Ellipsis && !is_none(item);
}

Range range_of(const Expression& slice, Index length) {
    const Expression& given_step = slice.operands[2];
    const Index step = is_none(given_step) ? 1 : whole_number_of(given_step, "a slice's step");
    if (step == 0)
        throw InputError(given_step.place, "a slice's step cannot be zero; leave it out to take every element");
    // Going down, the place before the first element ends the axis.
    const Index low = step > 0 ? 0 : -1;
    const Index high = low + length;
    const auto bound = [&](const Expression& given, Index usual) {
        if (is_none(given)) return usual;
        const Index index = whole_number_of(given, "a slice's bound");
        return std::clamp(index < 0 ? index + length : index, low, high);
    };
    const Index start = bound(slice.operands[0], step > 0 ? low : high);
    const Index stop = bound(slice.operands[1], step > 0 ? high : low);
    return {start, step, divide_up(std::max<Index>(step > 0 ? stop - start : start - stop, 0), std::abs(step))};
}

Index index_of(const Expression& item, int axis, Index length) {
    const Index index = whole_number_of(item, "an index");
    if (index >= -length && index < length) return index < 0 ? index + length : index;
    throw InputError(
        item.place,
        fmt::format("index {} is out of range for axis {}, {}",
                    item.kind == Kind::Number ? excerpt(item.name) : std::to_string(index), axis,
                    length == 0 ? "which is empty"
                                : fmt::format("whose length is {}; give {} to {}", length, -length, length - 1)));
}

/// How many axes `...` stands for.
int unnamed_axes(std::span<const Expression> items, const Formula& array) {
    int unnamed = array.rank();
    int ellipses = 0;
    int lists = 0;
    for (const Expression& item : items) {
        if (item.kind == Kind::Ellipsis && ++ellipses > 1)
            throw InputError(item.place, "an index can have only one '...'");
        if (is_list(item) && ++lists > 1)
            throw InputError(item.place,
                             "an index can have only one list; take them in turn, as in a[[0, 2]][:, [1, 3]]");
        if (item.kind != Kind::Ellipsis && !is_none(item) && --unnamed < 0)
            throw InputError(item.place,
                             fmt::format("too many indices for an array of shape {}", describe(array.shape())));
    }
    return unnamed;
}

}  // namespace

Formula subscripted(Formula array, const Expression& index) {
    const std::span<const Expression> items = index.kind == Kind::Tuple ? index.operands : std::span(&index, 1);
    const int unnamed = unnamed_axes(items, array);
    Axes axes;
    std::optional<int> listed;
    int axis = 0;
    for (const Expression& item : items) {
        if (is_none(item)) {
            axes.push_back(new_axis);
        } else if (item.kind == Kind::Ellipsis) {
            for (int i = 0; i < unnamed; ++i) axes.push_back(axis++);
        } else if (item.kind == Kind::Slice) {
            array = array.sliced(axis, range_of(item, array.shape()[axis]));
            axes.push_back(axis++);
        } else if (is_list(item)) {
            std::vector<Index> indices;
            indices.reserve(item.operands.size());
            for (const Expression& entry : item.operands) indices.push_back(index_of(entry, axis, array.shape()[axis]));
            array = array.taken(axis, indices);
            listed = axis;
            axes.push_back(axis++);
        } else {
            array = array.sliced(axis, {index_of(item, axis, array.shape()[axis]), 1, 1});
            ++axis;
        }
    }
    while (axis < array.rank()) axes.push_back(axis++);
    if (std::ssize(axes) > rank_limit)
        throw InputError(index.place,
                         fmt::format("this gives {} dimensions, and the limit is {}", axes.size(), rank_limit));

    // When anything stands between the list and an integer, NumPy puts the list's axis first.
    const auto after_first_run = std::find_if_not(std::find_if(items.begin(), items.end(), picks), items.end(), picks);
    if (listed && std::any_of(after_first_run, items.end(), picks)) {
        std::erase(axes, *listed);
        axes.insert(axes.begin(), *listed);
    }
    return array.rearranged(axes);
}

}  // namespace concord::arrays
