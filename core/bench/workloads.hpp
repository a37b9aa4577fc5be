// Made-up work of each kind, for timing a device.
#pragma once

#include "core/base/control.hpp"
#include "core/device/device.hpp"

namespace concord::bench {

/// Does a piece of work so many times, and waits for it.
using Repeater = std::function<void(int times)>;

struct Workload {
    std::string name;
    /// What is repeated.
    std::string unit;
    /// The least that one repeat needs, by its formulas: operations on reals, and reals read or written in memory.
    double operations = 0;
    double reals_moved = 0;
    /// The settings that it is timed for, if any.
    std::optional<device::Tunable::Work> tunes;
    /// The device outlives what it gives.
    std::function<Repeater(device::Device&, device::Precision, const Control&)> prepare;
};

/// The small ones are a quarter of the size, or less.
std::vector<Workload> workloads(bool is_small);

/// The best of a few rounds, which take about `seconds` in all. The first repeat is not timed.
double seconds_for_each(const Repeater& repeat, double seconds, const Control& control, int most_in_round = 1 << 20);

}  // namespace concord::bench
