// How finely work is cut for a device. It never depends on the number of threads, and so no result does.
#pragma once

#include "core/arrays/layout.hpp"
#include "core/device/device.hpp"

namespace concord::arrays {

/// A task is what one block does. In a step, each of its lanes takes one element.
struct Tuning {
    /// The lanes are a processor's vector, or a GPU's work-group, or else there is one.
    enum class Style { Scalar, Vector, Group };
    Style style;
    int lanes;
    bool has_double;

    /// Enough to hide the start of a task.
    Index usual_steps;
    /// A sequence is cut to keep a task within `most_steps`, and down to `least_steps` to have `wanted_tasks`.
    Index least_steps;
    Index most_steps;
    Index wanted_tasks;
    /// The most columns that a task scans side by side, so that it follows memory.
    int strip;
    /// Of the tiles through which a transpose passes. A multiple of `lanes`, or 0 for none.
    int tile_side;
    /// Elements in a launch. Stop is heard between launches.
    Index batch;
    /// Elements in a piece of a scan that is held only for a moment.
    Index slab;

    /// The rest is for a work-group. The elements that a lane takes in one step of a long row.
    int lane_elements = 1;
    /// The lanes that shuffle together, and whether the hardware does that.
    int subgroup = 1;
    bool has_shuffles = false;
    int shared_bytes = 1 << 15;
    /// The most bytes of an input or a result that are on the device at once, where the work can be cut.
    Index piece_bytes = size_limit;

    static Tuning of(const device::Device& device);
};

}  // namespace concord::arrays
