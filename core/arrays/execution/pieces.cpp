#include "core/arrays/execution/pieces.hpp"

#include <algorithm>

#include "core/arrays/execution/window.hpp"

namespace concord::arrays {
namespace {

/// What a piece of n indices needs of its largest array: `fixed` + n × `each` bytes.
struct Need {
    Index fixed = 0;
    Index each = 0;
    bool can_be_cut = true;
};

void add_needs(const Formula& formula, int axis, Need& need) {
    for (std::size_t i = 0; i < formula.leaves.size(); ++i) {
        const Leaf& leaf = formula.leaves[i];
        const Layout& layout = leaf.view.layout;
        if (formula.has_list(i)) {
            need.can_be_cut = false;
        } else if (leaf.pending) {
            const int own_axis = Window::of(layout, leaf.pending->shape()).result_axes[axis];
            if (own_axis == new_axis || leaf.pending->runs_along(own_axis)) {
                need.can_be_cut = false;
            } else {
                add_needs(leaf.pending->source, own_axis, need);
            }
        } else {
            Index reach = 1;
            for (int a = 0; a < layout.rank(); ++a)
                reach += a == axis ? 0 : std::abs(layout.strides[a]) * (layout.shape[a] - 1);
            const Index step = std::abs(layout.strides[axis]);
            // Where its indices interleave in memory, each piece would copy nearly all of the input.
            if (step != 0 && reach > 2 * step) need.fixed = std::max(need.fixed, reach * bytes_of(leaf.view.type));
            need.each = std::max(need.each, step * bytes_of(leaf.view.type));
        }
    }
}

}  // namespace

std::optional<Cut> cut_into_pieces(const Formula& formula, Index bytes) {
    const Shape& shape = formula.shape();
    const auto first = std::ranges::find_if(shape, [](Index length) { return length > 1; });
    if (first == shape.end()) return std::nullopt;
    const auto axis = static_cast<int>(first - shape.begin());
    Need need{.each = formula.size() / *first * bytes_of(formula.type())};
    add_needs(formula, axis, need);
    const Index length = std::max<Index>(bytes / need.each, 1);
    if (!need.can_be_cut || need.fixed > bytes || length >= *first) return std::nullopt;
    return Cut{axis, divide_up(*first, divide_up(*first, length))};
}

}  // namespace concord::arrays
