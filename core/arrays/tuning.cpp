#include "core/arrays/tuning.hpp"

namespace concord::arrays {

Tuning Tuning::of(const device::Device& device) {
    const int lanes = device.group_size();
    const bool has_double = device.info().has_double;
    if (device.resident_items() > 1) {
        return {.style = Style::Group,
                .lanes = lanes,
                .has_double = has_double,
                .usual_steps = 16,
                .least_steps = 32,
                .most_steps = 4096,
                .wanted_tasks = static_cast<Index>(device.resident_items() / lanes),
                .strip = lanes,
                .tile_side = lanes,
                .batch = 1 << 27,
                .slab = 1 << 22};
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
            .slab = 1 << 20};
}

}  // namespace concord::arrays
