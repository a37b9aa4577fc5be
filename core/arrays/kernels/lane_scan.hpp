// Scans across the lanes of a block, in a kernel.
#pragma once

#include "core/arrays/kernels/accumulator.hpp"

namespace concord::arrays {

/// Each subgroup scans by shuffles, and only their totals pass through shared memory.
class LaneScan {
public:
    /// A lane has `lane_elements` in `scan_run`. Its shared memory is declared here, outside any loop.
    LaneScan(kernel::Builder& builder, const Accumulator& accumulator, int lane_elements);

    struct Totals {
        /// Of the values of the lanes before this one, and of those with its own.
        kernel::Term before;
        kernel::Term through;
        kernel::Term all;
    };
    Totals scan(kernel::Term value) const;

    kernel::Term from_last_lane(kernel::Term value) const;

    struct Run {
        kernel::Terms results;
        kernel::Term total;
    };
    /// Element k of lane n is number k × lanes + n of the run, as a GPU loads best. Both results start from `carry`.
    Run scan_run(const kernel::Terms& elements, kernel::Term carry, bool is_exclusive) const;

private:
    kernel::Builder& builder_;
    const Accumulator& accumulator_;
    int lanes_;
    int subgroup_;
    /// Shared arrays, or -1.
    int subgroup_totals_ = -1;
    int run_ = -1;
};

}  // namespace concord::arrays
