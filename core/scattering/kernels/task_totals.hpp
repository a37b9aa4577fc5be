// Adds up the sums of a curve's tasks on the device, so that only their totals are copied from it.
#pragma once

#include "core/device/device.hpp"

namespace concord::scattering {

/// Evenly spaced tasks of a launch.
struct TaskRun {
    int first;
    int count = 1;
    int stride = 1;
};

class TaskTotals {
public:
    /// Compiles. A task's sums are [column][lane].
    TaskTotals(device::Device& device, kernel::Type real, int columns, int lanes);

    /// Adds the launch and the download that give a total for each run.
    void add_commands(device::Commands& commands, device::Buffer& sums, std::span<const TaskRun> runs);
    /// [run][column][lane]
    std::span<const double> read() { return totals_.read_reals(); }

    /// The first lane in which a total is not, within rounding, the sum of these terms, each of which is a task's.
    std::optional<int> wrong_lane(std::span<const double> total, std::span<const double> terms) const;

private:
    int columns_;
    int lanes_;
    std::shared_ptr<device::Program> program_;
    device::Buffer table_;
    device::Buffer totals_;
};

}  // namespace concord::scattering
