#include "core/scattering/kernels/task_queue.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/stopwatch.hpp"

namespace concord::scattering {
namespace {

/// Short tasks share out evenly among threads, and their sums keep their accuracy in single precision.
constexpr double processor_task_steps = 4096;
/// A GPU's threads are many and slow. Below the least, copying a task costs more than computing it.
constexpr double gpu_task_steps = 512;
constexpr double least_task_steps = 4;
constexpr std::size_t usual_task_limit = 1 << 13;
/// Short enough for Stop to answer, and for a display's watchdog to stay quiet.
constexpr double launch_seconds = 0.04;
/// A launch that fills less of a GPU than this takes no less time.
constexpr std::size_t least_fill_divisor = 16;

bool holds(kernel::VariableSet group, std::size_t axis) {
    return (group >> (axis - direction_axes) & 1U) != 0;
}

double grid_of(kernel::VariableSet group, const Axes& axes) {
    double points = 1;
    for (std::size_t a = direction_axes; a < axes.size(); ++a) points *= holds(group, a) ? axes[a].count : 1;
    return points;
}

double directions_of(const Axes& axes) {
    return static_cast<double>(axes[0].count) * axes[1].count * axes[2].count;
}

/// Shortens an axis to one of some equal pieces, so that work of `steps` falls to about `limit`.
void shorten(Span& axis, double steps, double limit) {
    const double pieces = std::clamp(std::ceil(steps / limit), 1.0, static_cast<double>(axis.count));
    axis.count = static_cast<int>(std::ceil(axis.count / pieces));
}

}  // namespace

void append_task(std::vector<int>& tasks, int first_point, const Axes& axes) {
    tasks.push_back(first_point);
    for (const Span axis : axes) {
        tasks.push_back(axis.begin);
        tasks.push_back(axis.count);
    }
}

Axes axes_of(std::span<const int> task) {
    Axes axes(task.size() / 2);
    for (std::size_t a = 0; a < axes.size(); ++a) axes[a] = {task[1 + 2 * a], task[2 + 2 * a]};
    return axes;
}

TaskQueue::TaskQueue(std::vector<kernel::VariableSet> groups, std::size_t resident_blocks, std::size_t results_per_task,
                     std::size_t result_limit)
    : groups_(std::move(groups)),
      resident_blocks_(std::max<std::size_t>(resident_blocks, 1)),
      task_limit_(std::min(std::max(usual_task_limit, 4 * resident_blocks_),
                           std::max<std::size_t>(result_limit / results_per_task, 1))),
      launch_steps_(std::max(4 * processor_task_steps, 64 * static_cast<double>(resident_blocks_))) {}

double TaskQueue::steps(const Axes& axes) const {
    double sizes = 0;
    for (const kernel::VariableSet group : groups_) sizes += grid_of(group, axes);
    return std::max(sizes, 1.0) * directions_of(axes);
}

// The cut depends on the work and the kind of device alone, so no result depends on the threads or on timing.
void TaskQueue::begin(double total_steps, double step_cost, Launch launch, double length) {
    const double to_fill = total_steps / static_cast<double>(resident_blocks_);
    task_steps_ =
        resident_blocks_ == 1 ? processor_task_steps : length * std::clamp(to_fill, least_task_steps, gpu_task_steps);
    // A run of the longest tasks is the least that is worth a launch.
    const double run =
        static_cast<double>(resident_blocks_) * std::min(gpu_task_steps / least_fill_divisor / task_steps_, 1.0);
    run_length_ = std::clamp<std::size_t>(static_cast<std::size_t>(run), 1, (task_limit_ + 1) / 2);
    task_steps_ = std::max(std::floor(task_steps_ / step_cost), 1.0);
    step_cost_ = step_cost;
    launch_ = std::move(launch);
    whole_.clear();
    tasks_.clear();
    queued_tasks_ = 0;
    queued_steps_ = 0;
}

void TaskQueue::cut(const Axes& axes) {
    whole_ = piece_ = axes;
    for (std::size_t a = 0; a < direction_axes; ++a) shorten(piece_[a], steps(piece_), task_steps_);
    // The sums of several groups are multiplied, so only one group can be cut, and each piece repeats the others.
    const auto largest = std::max_element(groups_.begin(), groups_.end(),
                                          [&](auto a, auto b) { return grid_of(a, axes) < grid_of(b, axes); });
    if (largest != groups_.end()) {
        const double repeated = steps(piece_) / directions_of(piece_) - grid_of(*largest, axes);
        // Repeating costs nothing in the part of a GPU that would stand idle.
        const double limit = std::max(task_steps_, repeated * std::min(task_steps_ / gpu_task_steps, 1.0));
        for (std::size_t a = direction_axes; a < axes.size(); ++a) {
            if (holds(*largest, a)) shorten(piece_[a], grid_of(*largest, piece_), limit);
        }
    }
    piece_steps_ = steps(piece_);
}

void TaskQueue::add(int first_point, const Axes& axes) {
    if (axes != whole_) cut(axes);
    task_ = piece_;
    std::size_t added = 0;
    for (bool is_done = false; !is_done;) {
        append_task(tasks_, first_point, task_);
        queued_steps_ += piece_steps_ * step_cost_;
        ++queued_tasks_;

        // The next piece, as an odometer turns.
        is_done = true;
        for (std::size_t a = axes.size(); is_done && a-- > 0;) {
            const int next = task_[a].begin + piece_[a].count;
            const int left = axes[a].begin + axes[a].count - next;
            is_done = left <= 0;
            task_[a] = is_done ? piece_[a] : Span{next, std::min(left, piece_[a].count)};
        }

        if (++added % run_length_ != 0 && !is_done) continue;
        const bool is_enough = queued_tasks_ * least_fill_divisor >= resident_blocks_ && queued_steps_ >= launch_steps_;
        if (is_enough || queued_tasks_ + run_length_ > task_limit_) launch();
    }
}

void TaskQueue::finish() {
    if (queued_tasks_ > 0) launch();
}

std::vector<int> TaskQueue::take_rest() {
    queued_tasks_ = 0;
    return std::exchange(tasks_, {});
}

void TaskQueue::launch() {
    const Stopwatch watch;
    launch_(tasks_);
    const double affordable = queued_steps_ * launch_seconds / std::max(watch.seconds(), 1e-6);
    if (queued_steps_ >= launch_steps_) launch_steps_ = std::clamp(affordable, task_steps_, 16 * queued_steps_);
    tasks_.clear();
    queued_tasks_ = 0;
    queued_steps_ = 0;
}

}  // namespace concord::scattering
