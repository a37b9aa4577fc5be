// The way that a job's tasks go through memory. kernel_key.hpp names its parts.
#pragma once

#include "core/arrays/execution/array_pass.hpp"
#include "core/arrays/execution/tuning.hpp"
#include "core/arrays/kernels/kernel_key.hpp"

namespace concord::arrays {

struct TilingPlan {
    KernelKey::Kind kind = KernelKey::Kind::Map;
    int lanes = 1;
    Axis columns;
    Axis lines;
    Axis rows;
    std::vector<Axis> planes;
    /// Each point of these has tasks of its own.
    std::vector<Axis> outer;
    Index tile_columns = 1;
    Index tile_lines = 1;
    /// See KernelKey.
    int strip = 0;
    int lane_elements = 1;
    int bands = 1;
    /// The operands that pass through shared memory.
    std::vector<int> tiled;
    /// The longest sequence that suits it.
    Index longest = size_limit;

    bool is_tiled(int operand) const { return std::count(tiled.begin(), tiled.end(), operand) > 0; }
};

/// These take a job that is tidy.
TilingPlan plan_map(const ArrayPass& job, const Tuning& tuning);
TilingPlan plan_fold(const ArrayPass& job, const Tuning& tuning);

/// How far ahead to fetch each operand, as strides. A processor does that by itself only well into a run of memory.
Axis prefetch_offsets(const TilingPlan& tiling);

/// The position in a scan's sequence of the axis that memory would have it follow, if that is not the last.
std::optional<std::size_t> fast_axis_before_last(const ArrayPass& job, const Tuning& tuning);

}  // namespace concord::arrays
