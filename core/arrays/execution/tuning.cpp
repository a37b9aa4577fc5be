#include "core/arrays/execution/tuning.hpp"
#include <algorithm>

namespace concord::arrays {

Tuning Tuning::of(const device::Device& device) {
    const device::Shape& shape = device.shape();
    const int lanes = shape.group_size;
    const bool has_double = device.info().has_double;
    // An input may have elements of twice the result's size, and so may a scan's totals.
    const auto piece_limit = static_cast<Index>(std::min<std::uint64_t>(shape.largest_buffer / 2, size_limit));
    if (shape.is_gpu()) {
        return {.style = Style::Group,
                .lanes = lanes,
                .has_double = has_double,
                .usual_steps = 16,
                .least_steps = 32,
                .most_steps = 4096,
                .wanted_tasks = static_cast<Index>(std::max<std::size_t>(shape.resident_items / lanes, 1)),
                .strip = lanes,
                .tile_side = std::min(lanes, 32),
                .batch = 1 << 27,
                .slab = std::min<Index>(1 << 22, piece_limit / 8),
                .lane_elements = device.settings(device::Precision::Single).array_elements,
                .subgroup = shape.subgroup_for(lanes),
                .has_shuffles = shape.shuffle_size > 1,
                .shared_bytes = shape.shared_bytes,
                // Large enough to fill a card, and small enough that the copies of one piece overlap another's.
                .piece_bytes = std::min<Index>(1 << 25, piece_limit)};
    }
    if (lanes > 1) {
        return {.style = Style::Vector,
                .lanes = lanes,
                .has_double = has_double,
                .usual_steps = 2048,
                .least_steps = 1 << 14,
                .most_steps = 1 << 18,
                .wanted_tasks = 32,
                .strip = 2048,
                .tile_side = 128,
                .batch = 1 << 23,
                .slab = 1 << 19};
    }
    // Mesa's llvmpipe silently ends a work item's loops after 65,535 turns in all.
    return {.style = Style::Scalar,
            .lanes = 1,
            .has_double = has_double,
            .usual_steps = 4096,
            .least_steps = 4096,
            .most_steps = 4096,
            .wanted_tasks = 1,
            .strip = 32,
            .tile_side = 0,
            .batch = 1 << 21,
            .slab = 1 << 20,
            .piece_bytes = piece_limit};
}

}  // namespace concord::arrays
