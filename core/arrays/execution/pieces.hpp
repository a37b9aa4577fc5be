// Cuts a formula along its first axis, for a device that cannot hold all of it, or whose copies should overlap.
#pragma once

#include <optional>

#include "core/arrays/formula.hpp"

namespace concord::arrays {

struct Cut {
    int axis = 0;
    /// The indices in a piece.
    Index length;
};

/// Into pieces whose result and inputs each take about `bytes` at most. Nothing if the formula is that small, or if
/// every piece would need the same large input or the same scan.
std::optional<Cut> cut_into_pieces(const Formula& formula, Index bytes);

}  // namespace concord::arrays
