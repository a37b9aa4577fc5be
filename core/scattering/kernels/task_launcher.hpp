// Runs the tasks of one of a model's kernels, and brings back their sums.
#pragma once

#include "core/scattering/kernels/recording.hpp"
#include "core/scattering/kernels/task_totals.hpp"

namespace concord::scattering {

/// What a SumKernel reads besides its tasks.
struct ModelInputs {
    device::Buffer& values;
    device::Buffer& nodes;
    device::Buffer& xs;
    device::Buffer& ys;
};

class TaskLauncher {
public:
    /// Compiles. The device and the buffers outlive it.
    TaskLauncher(device::Device& device, const SumKernel& kernel, ModelInputs inputs, std::size_t task_size);

    /// Gives [task][column][lane], until the next launch.
    std::span<const double> run(const std::vector<int>& tasks);

    /// Adds what runs the tasks. With a sample, it also brings back the shares that this will ask for.
    void add_commands(device::Commands& commands, const std::vector<int>& tasks, TaskSampler* sample, int group_size);

    /// Takes a task, and sums as [column][lane].
    template <typename Result>
    using OfSums = std::function<Result(std::span<const int> task, const double* sums)>;
    /// Once the commands are submitted, hands `add` the sums of each task or run of them, and feeds the sample. Gives
    /// the number of a point whose total is not the sum of the device's own terms, if the sample shows one.
    std::optional<int> collect(const std::vector<int>& tasks, const OfSums<void>& add,
                               const OfSums<TaskSample>& share_of);

    const std::size_t lanes;
    const std::size_t columns;
    TaskQueue queue;

private:
    device::Launch launch_of(const std::vector<int>& tasks);
    std::span<const int> task_at(const std::vector<int>& tasks, std::size_t number) const;
    void plan_runs(const std::vector<int>& tasks);
    /// `sums` are those of all tasks.
    void offer_all(const std::vector<int>& tasks, std::span<const double> sums,
                   const OfSums<TaskSample>& share_of) const;

    std::shared_ptr<device::Program> program_;
    ModelInputs inputs_;
    std::size_t task_size_;
    device::Buffer tasks_;
    device::Buffer sums_;
    /// On a GPU.
    std::optional<TaskTotals> totals_;

    TaskSampler* sample_ = nullptr;
    /// Empty where each task's sums come back. Else the first `whole_runs_` make the curve. For a sample, there follow
    /// each of its tasks, all of those together, and the last task.
    std::vector<TaskRun> runs_;
    std::size_t whole_runs_ = 0;
};

}  // namespace concord::scattering
