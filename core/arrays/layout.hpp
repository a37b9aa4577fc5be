// Where an array's elements lie in memory. Slices, transposes and broadcasts change only this.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace concord::arrays {

using Index = std::int64_t;
using Shape = std::vector<Index>;
using Axes = std::vector<int>;

constexpr int rank_limit = 8;
/// The most elements, leaving out axes of length 0. No position can then overflow.
constexpr Index size_limit = Index{1} << 40;

/// In a list of axes, one of length 1 that was not there before.
constexpr int new_axis = -1;

/// Indices that all lie on their axis.
struct Range {
    Index start;
    Index step;
    Index count;

    Index last() const { return start + step * (count - 1); }
    Range reversed() const { return {last(), -step, count}; }
};

struct Layout {
    Shape shape;
    /// In elements, as `offset` is. 0 where an axis repeats one element.
    std::vector<Index> strides;
    Index offset = 0;

    /// Without gaps, in C's order, or with the axes in this one, slowest first.
    static Layout dense(const Shape& shape);
    static Layout dense(const Shape& shape, const Axes& order);

    int rank() const { return static_cast<int>(shape.size()); }
    Index size() const;
    /// Not counting repeats.
    Index distinct_size() const;

    Layout sliced(int axis, Range range) const;
    /// Its axis i is this one's `axes[i]`. Those that are left out stay at index 0.
    Layout rearranged(const Axes& axes) const;
    Layout broadcast(const Shape& to) const;

    bool operator==(const Layout&) const = default;
};

/// 0, 1, 2...
Axes all_axes(int rank);
/// Fortran's order, and that of a plain transpose.
Axes reversed_axes(int rank);
Index size_of(const Shape& shape);
bool is_within_size_limit(const Shape& shape);
/// As Python writes it: "(3, 4)", "(3,)" or "()".
std::string describe(const Shape& shape);

inline Index divide_up(Index a, Index b) {
    return (a + b - 1) / b;
}

}  // namespace concord::arrays
