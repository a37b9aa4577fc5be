#pragma once

#include <new>
#include <vector>

#include "core/platform/pages.hpp"

namespace concord {

template <typename T>
struct UnsetAllocator : std::allocator<T> {
    /// A vector load that straddles two lines of the cache costs as much as two.
    static constexpr std::align_val_t line{64};
    T* allocate(std::size_t count) {
        void* place = operator new(count * sizeof(T), line);
        prefer_large_pages(place, count * sizeof(T));
        return static_cast<T*>(place);
    }
    void deallocate(T* place, std::size_t /*count*/) { operator delete(place, line); }

    template <typename U>
    struct rebind {  // NOLINT(readability-identifier-naming): the standard's name
        using other = UnsetAllocator<U>;
    };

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
