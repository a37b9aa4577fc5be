// Cuts a kernel's sums into tasks, one for each block, and gathers the tasks into launches.
#pragma once

#include <functional>
#include <span>

#include "core/kernel/separate.hpp"
#include "core/scattering/integration/quadrature.hpp"

namespace concord::scattering {

/// The ranges that a sum runs over: three of directions, and then the points of each size's distribution. The
/// first are the polar nodes and the azimuths of an average, or else the points of each angle's distribution.
using Axes = std::vector<Span>;
constexpr std::size_t direction_axes = 3;

/// A kernel reads a task as ints: the first point of its block, and then the Span of each axis.
constexpr std::size_t task_size(std::size_t distributions) {
    return 1 + 2 * (direction_axes + distributions);
}
void append_task(std::vector<int>& tasks, int first_point, const Axes& axes);
Axes axes_of(std::span<const int> task);

class TaskQueue {
public:
    /// `groups` are the distributions whose loops are nested. `resident_blocks` fill a GPU; for a processor it is 1.
    TaskQueue(std::vector<kernel::VariableSet> groups, std::size_t resident_blocks, std::size_t results_per_task,
              std::size_t result_limit = usual_result_limit);

    static constexpr std::size_t usual_result_limit = 1 << 23;

    /// How many times one work item evaluates the model.
    double steps(const Axes& axes) const;

    /// Runs tasks, and takes in their results.
    using Launch = std::function<void(const std::vector<int>& tasks)>;
    /// Starts a job whose blocks take `total_steps` together, each of which costs as much as `step_cost` plain ones.
    /// `length` scales a GPU's tasks.
    void begin(double total_steps, double step_cost, Launch launch, double length = 1);
    /// Queues one block's sum, and launches whenever enough is queued.
    void add(int first_point, const Axes& axes);
    void finish();
    /// In place of `finish`: the tasks that have not been launched.
    std::vector<int> take_rest();

    /// A block's tasks come in runs of this many, the last of which may be shorter. No launch ends within a run, so a
    /// device may add up each run, and the result does not depend on how long its launches took.
    std::size_t run_length() const { return run_length_; }

private:
    void cut(const Axes& axes);
    void launch();

    std::vector<kernel::VariableSet> groups_;
    std::size_t resident_blocks_;
    std::size_t task_limit_;
    /// Follows the device's speed, so that launches stay short.
    double launch_steps_;

    double step_cost_ = 1;
    double task_steps_ = 0;
    std::size_t run_length_ = 1;
    Launch launch_;
    /// The last axes that were cut, the largest piece of each, and the steps of such a task.
    Axes whole_;
    Axes piece_;
    double piece_steps_ = 0;
    Axes task_;

    std::vector<int> tasks_;
    std::size_t queued_tasks_ = 0;
    double queued_steps_ = 0;
};

}  // namespace concord::scattering
