// What an array kernel is made from, and the numbers that it is given. Shapes and strides are among the numbers, so
// one kernel serves arrays of any size.
//
// A task takes a tile of lines and columns, with its lanes side by side on the columns. For each line, a scan or a
// reduction also goes through all planes and rows.
#pragma once

#include "core/arrays/kernels/accumulator.hpp"

namespace concord::arrays {

struct KernelKey {
    enum class Kind {
        Map,     ///< stores the formula
        Across,  ///< each column has a sequence of its own, through the planes and rows
        Along,   ///< a line is one sequence, through the planes, rows and columns
    };
    /// An operand's stride along the columns, where knowing it makes the kernel faster.
    enum class Stride { Any, Zero, Forward, Backward };

    struct Access {
        /// Operands in one buffer share its slot.
        int slot;
        Type type;
        Stride stride;
        bool is_swapped;
        bool is_list;
        /// It is read along the lines, into a tile in shared memory. Its `stride` is theirs.
        bool is_tiled;
        auto operator<=>(const Access&) const = default;
    };

    Kind kind;
    int lanes;
    /// For a processor: it prefetches, and masks only the last columns of a row, in code of their own.
    bool is_vector;
    /// Above 0: the totals of this many columns wait in shared memory, and a row is finished before the next.
    int strip;
    /// The most lines and columns of a tile in shared memory.
    int tile_side;
    std::vector<Step> steps;
    std::vector<Access> operands;

    Accumulator accumulator;
    bool is_scan = false;
    bool is_exclusive = false;
    bool is_mean = false;
    /// The rest is for a work-group. A lane takes this many columns in a step.
    int lane_elements = 1;
    /// A map's block has this many sets of lanes, which share out the lines.
    int bands = 1;
    /// The lanes that shuffle together, or 0 for all.
    int subgroup = 0;

    auto operator<=>(const KernelKey&) const = default;
};

/// The kernel's first buffer starts with these. Then come records, each of a count and a stride for every operand.
enum class Setting {
    FirstTask,
    TileColumns,
    TileLines,
    GridRank,
    PlaneRank,
    Planes,
    ReadsCarry,
    WritesCarry,
    Divisor,
    Count
};

/// The records in order. For strides, Origin has offsets, and Ahead how far on to prefetch. The axes of the grid of
/// tasks follow, fastest first, and then those of the planes. Beyond the operands' strides, each record has two for the
/// tile's first column and first line.
enum class Record { Origin, Ahead, Columns, Lines, Rows, Grid };

/// Its other buffers are the slots.
kernel::Kernel build_kernel(const KernelKey& kernel_key);

}  // namespace concord::arrays
