// The models and examples of resources/, built into the programs.
#pragma once

#include <span>
#include <string_view>

namespace concord {

struct Resource {
    std::string_view path;
    std::string_view text;
};

/// In the order of their paths.
std::span<const Resource> resources();

}  // namespace concord
