// A scan, over any axes and in either meaning, of which only a part may be wanted.
//
// It goes slab by slab when what it holds on the way would otherwise be as large as the array.
#pragma once

#include "core/arrays/execution/passes.hpp"

namespace concord::arrays {

struct Scan {
    const Work& work;
    /// In buffers. It takes the place of the work's own, of which it may be only the start.
    Formula source;
    /// Rising. `result` has their counts.
    std::vector<Range> wanted;
    Leaf result;
    /// It should be done with one part of the source before it reads the next.
    bool spares_memory;
};
void run_scan(const Scan& scan, Launcher& launcher);

/// A new buffer, with its axes in the order that `like` has them in memory.
Leaf blank_leaf(Type type, const Shape& shape, const Formula& like);

}  // namespace concord::arrays
