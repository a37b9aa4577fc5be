// The part of a pending result that a view shows. Nothing else of it need be kept, or often computed.
#pragma once

#include "core/arrays/layout.hpp"

namespace concord::arrays {

struct Window {
    /// For each axis of the result.
    std::vector<Range> ranges;
    /// For each axis of the result the view's, and the other way round; `new_axis` where there is none.
    Axes view_axes;
    Axes result_axes;

    /// `view` is made from `Layout::dense(shape)`, and is not empty.
    static Window of(const Layout& view, const Shape& shape);

    Shape shape() const;
};

/// Of a rising range, the part that lies within `slab`.
struct Overlap {
    /// As indices in the slab, and as places in the range.
    Range in_slab;
    Range in_range;
};
Overlap overlap(Range range, Range slab);

}  // namespace concord::arrays
