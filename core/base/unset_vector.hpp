#pragma once

#include <vector>

namespace concord {

template <typename T>
struct UnsetAllocator : std::allocator<T> {
    template <typename U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
};

/// Growing one without a value leaves the new part unset. For a large array, first touching its memory is a good part
/// of the work, and this lets the threads that fill it share that.
template <typename T>
using UnsetVector = std::vector<T, UnsetAllocator<T>>;

}  // namespace concord
