#pragma once

#include <functional>
#include <span>
#include <vector>

namespace concord::scattering {

/// Leaves new elements unset. For a large curve, first touching its memory is a good part of the work, and this
/// lets the threads that fill it share that.
template <typename T>
struct UnsetAllocator : std::allocator<T> {
    template <typename U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
};

/// Growing one without a value leaves the new part unset.
using Column = std::vector<double, UnsetAllocator<double>>;

/// A curve in column 0, and its slopes in the others.
using Columns = std::vector<Column>;

/// Gives the columns at any |q|.
using Sampler = std::function<Columns(std::span<const double>)>;

}  // namespace concord::scattering
