#include "core/network/run/timetable.hpp"

#include <algorithm>
#include <cmath>

namespace concord::network {

Timetable next_timetable(const Model& model, std::vector<int>& ticks, int steps, int turn_limit) {
    const auto clocks = static_cast<int>(ticks.size());
    std::vector<std::int64_t> totals(clocks);
    for (int clock = 0; clock < clocks; ++clock) totals[clock] = model.ticks(clock);
    const auto time_of = [&](int clock) {
        const auto [period, its_steps] = model.clocks[clock];
        const double time = its_steps > 0 ? ((ticks[clock] + 1.0) * its_steps - 1) * model.dt() : ticks[clock] * period;
        return ticks[clock] < totals[clock] ? time : INFINITY;
    };
    // As in Brian, clocks within 0.01% of a tick of one another tick together.
    const double closeness = 1e-4 * std::ranges::min(model.clocks, {}, &Clock::period).period;

    Timetable table{std::vector<std::vector<Timetable::Turn>>(clocks)};
    std::vector<bool> is_due(clocks);
    while (true) {
        double earliest = INFINITY;
        for (int clock = 0; clock < clocks; ++clock) earliest = std::min(earliest, time_of(clock));
        if (std::isinf(earliest)) return table;
        for (int clock = 0; clock < clocks; ++clock) {
            is_due[clock] = time_of(clock) <= earliest + closeness;
            if (is_due[clock] &&
                std::ssize(table.turns[clock]) >= (clock == 0 ? std::min(steps, turn_limit) : turn_limit))
                return table;
        }
        for (int operation = 0; operation < std::ssize(model.schedule); ++operation) {
            const int clock = model.schedule[operation].clock;
            if (is_due[clock]) table.orders.emplace_back(operation, static_cast<int>(table.turns[clock].size()));
        }
        const int step = ticks[0];
        for (int clock = 0; clock < clocks; ++clock) {
            if (is_due[clock]) table.turns[clock].push_back({step, ticks[clock]++});
        }
    }
}

}  // namespace concord::network
