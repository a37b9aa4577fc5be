// Which clocks tick when.
#pragma once

#include "core/network/model/model.hpp"

namespace concord::network {

struct Timetable {
    /// A clock's tick, and the step that it falls in or comes before.
    struct Turn {
        int step;
        int tick;
    };
    /// For each clock.
    std::vector<std::vector<Turn>> turns;
    /// Operations of the schedule in the order that they run, each with a turn of its clock.
    std::vector<std::pair<int, int>> orders;
};

/// Moves `ticks` on by `steps`, but not past the end of the run or by more than `turn_limit` ticks of any clock.
Timetable next_timetable(const Model& model, std::vector<int>& ticks, int steps, int turn_limit);

}  // namespace concord::network
