// The project's array: a strided view of elements in the host's memory, or in a mapped file.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <functional>

#include "core/arrays/layout.hpp"
#include "core/kernel/ir.hpp"
#include "core/platform/pages.hpp"

namespace concord::arrays {

using kernel::Type;

template <typename T>
constexpr Type type_of = std::is_floating_point_v<T> ? (sizeof(T) == 4 ? Type::Float32 : Type::Float64)
                                                     : (sizeof(T) == 4 ? Type::Int32 : Type::Int64);

inline Type integer_as_wide_as(Type type) {
    return bytes_of(type) == 4 ? Type::Int32 : Type::Int64;
}
/// NumPy's, such as "float32".
std::string name_of(Type type);

/// Copies share their elements, which never change.
struct Array {
    Type type = Type::Float64;
    Layout layout;
    std::span<const std::byte> bytes;
    /// Keeps `bytes` alive.
    std::shared_ptr<const Pages> pages;
    /// Its bytes are in the other order than this machine's.
    bool is_swapped = false;

    /// A copy of elements in C's order.
    static Array of(Type type, std::span<const std::byte> elements, const Shape& shape);
    template <typename T>
    static Array of(const std::vector<T>& elements, const Shape& shape) {
        return of(type_of<T>, std::as_bytes(std::span(elements)), shape);
    }

    const Shape& shape() const { return layout.shape; }
    /// Another view of the same elements.
    Array viewed(Layout other) const { return {type, std::move(other), bytes, pages, is_swapped}; }

    /// Visits the place of each element in `bytes`, in C's order.
    void for_each_position(const std::function<void(Index)>& visit) const;

    /// The element at such a place, converted.
    template <typename T>
    T at(Index position) const {
        switch (type) {
            case Type::Float32: return static_cast<T>(stored<float>(position));
            case Type::Float64: return static_cast<T>(stored<double>(position));
            case Type::Int32: return static_cast<T>(stored<std::int32_t>(position));
            default: return static_cast<T>(stored<std::int64_t>(position));
        }
    }

    template <typename T>
    std::vector<T> to_vector() const {
        std::vector<T> elements;
        for_each_position([&](Index position) { elements.push_back(at<T>(position)); });
        return elements;
    }

private:
    template <typename T>
    T stored(Index position) const {
        std::array<std::byte, sizeof(T)> element;
        assert(position >= 0 && (position + 1) * sizeof(T) <= bytes.size());
        std::copy_n(&bytes[position * sizeof(T)], sizeof(T), element.begin());
        if (is_swapped) std::reverse(element.begin(), element.end());
        return std::bit_cast<T>(element);
    }
};

}  // namespace concord::arrays
