#include "core/device/shape.hpp"

#include <algorithm>
#include <bit>

namespace concord::device {

Shape Shape::of_gpu(int units, std::size_t items_in_unit, std::size_t largest_group) {
    // The lanes of a block run the same loops, so a block is as wide as a warp.
    constexpr int warp = 32;
    return {.kind = Kind::Gpu,
            .block_sizes = {warp, warp},
            .units = std::max(units, 1),
            .resident_items = std::max<std::size_t>(units * items_in_unit, warp),
            .group_size = static_cast<int>(std::bit_floor(std::clamp<std::size_t>(largest_group, 1, 256)))};
}

}  // namespace concord::device
