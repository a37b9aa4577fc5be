#pragma once

#include <span>
#include <string_view>

namespace concord {

/// The memory of a vector or a span, as sinks and hashes take it.
template <typename Elements>
std::string_view as_chars(const Elements& elements) {
    const std::span all(elements);
    return {reinterpret_cast<const char*>(all.data()), all.size_bytes()};
}

}  // namespace concord
