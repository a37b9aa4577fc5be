#include "core/scattering/kernels/task_launcher.hpp"

#include <algorithm>
#include <utility>

namespace concord::scattering {

TaskLauncher::TaskLauncher(device::Device& device, const SumKernel& kernel, ModelInputs inputs, std::size_t task_size)
    : lanes(kernel.kernel.block_size),
      columns(kernel.columns),
      queue(kernel.groups, device.shape().resident_items / lanes, lanes * columns,
            std::min<std::uint64_t>(TaskQueue::usual_result_limit, device.shape().largest_buffer / sizeof(double) / 2)),
      program_(device.compile(kernel.kernel)),
      inputs_(inputs),
      task_size_(task_size),
      tasks_(kernel::Type::Int32),
      sums_(inputs.values.type()) {
    if (device.shape().is_gpu() && lanes > 1) totals_.emplace(device, sums_.type(), columns, lanes);
}

std::span<const int> TaskLauncher::task_at(const std::vector<int>& tasks, std::size_t number) const {
    return std::span(tasks).subspan(number * task_size_, task_size_);
}

device::Launch TaskLauncher::launch_of(const std::vector<int>& tasks) {
    const std::size_t count = tasks.size() / task_size_;
    tasks_.assign(tasks);
    sums_.resize_blank(count * columns * lanes);
    return {program_, count, {&inputs_.values, &tasks_, &inputs_.nodes, &inputs_.xs, &inputs_.ys, &sums_}};
}

std::span<const double> TaskLauncher::run(const std::vector<int>& tasks) {
    const device::Launch launch = launch_of(tasks);
    program_->launch(launch.blocks, launch.buffers);
    return sums_.read_reals();
}

void TaskLauncher::plan_runs(const std::vector<int>& tasks) {
    runs_.clear();
    const auto count = static_cast<int>(tasks.size() / task_size_);
    for (int task = 0; totals_ && task < count; ++task) {
        const bool goes_on = task > 0 && task_at(tasks, task)[0] == task_at(tasks, task - 1)[0] &&
                             std::cmp_less(runs_.back().count, queue.run_length());
        if (goes_on) {
            ++runs_.back().count;
        } else {
            runs_.push_back({task});
        }
    }
    whole_runs_ = runs_.size();
    if (std::ssize(runs_) == count) runs_.clear();
    if (runs_.empty() || sample_ == nullptr) return;

    const TaskSampler::Picks picks = sample_->picks(count);
    TaskRun picked{static_cast<int>(picks.first), 0, static_cast<int>(picks.stride)};
    for (int task = picked.first; task < count; task += picked.stride, ++picked.count) runs_.push_back({task});
    runs_.insert(runs_.end(), {picked, {count - 1}});
}

void TaskLauncher::add_commands(device::Commands& commands, const std::vector<int>& tasks, TaskSampler* sample,
                                int group_size) {
    sample_ = sample;
    commands.add(launch_of(tasks));
    commands.launches.back().group_size = group_size;
    plan_runs(tasks);
    if (runs_.empty()) return commands.downloads.push_back({&sums_, sums_.size()});
    totals_->add_commands(commands, sums_, runs_);
}

void TaskLauncher::offer_all(const std::vector<int>& tasks, std::span<const double> sums,
                             const OfSums<TaskSample>& share_of) const {
    const std::size_t count = tasks.size() / task_size_;
    sample_->offer(count, first_not_finite(sums, count),
                   [&](std::size_t task) { return share_of(task_at(tasks, task), &sums[task * columns * lanes]); });
}

std::optional<int> TaskLauncher::collect(const std::vector<int>& tasks, const OfSums<void>& add,
                                         const OfSums<TaskSample>& share_of) {
    const std::size_t count = tasks.size() / task_size_;
    const std::size_t size = columns * lanes;
    if (runs_.empty()) {
        const std::span<const double> sums = sums_.read_reals();
        for (std::size_t task = 0; task < count; ++task) add(task_at(tasks, task), &sums[task * size]);
        if (sample_ != nullptr) offer_all(tasks, sums, share_of);
        return std::nullopt;
    }

    const std::span<const double> totals = totals_->read();
    for (std::size_t r = 0; r < whole_runs_; ++r) add(task_at(tasks, runs_[r].first), &totals[r * size]);
    if (sample_ == nullptr) return std::nullopt;

    std::optional<int> wrong;
    const auto check = [&](std::size_t run, std::span<const double> terms) {
        const std::optional<int> lane = totals_->wrong_lane(totals.subspan(run * size, size), terms);
        if (lane && !wrong) wrong = task_at(tasks, runs_[run].first)[0] + *lane;
    };
    const auto check_whole_runs = [&](std::span<const double> sums) {
        for (std::size_t r = 0; r < whole_runs_; ++r)
            check(r, sums.subspan(runs_[r].first * size, runs_[r].count * size));
    };
    if (first_not_finite(totals, runs_.size())) {
        // The task at fault is needed, and most likely was not picked.
        const std::span<const double> sums = run(tasks);
        check_whole_runs(sums);
        offer_all(tasks, sums, share_of);
        return wrong;
    }
    const TaskRun picked = runs_[runs_.size() - 2];
    const std::span<const double> picks = totals.subspan(whole_runs_ * size, picked.count * size);
    if (picked.count > 0) check(runs_.size() - 2, picks);
    if (std::cmp_equal(picked.count, count)) check_whole_runs(picks);
    sample_->offer(count, std::nullopt, [&](std::size_t task) {
        return share_of(task_at(tasks, task), task + 1 == count ? totals.last(size).data()
                                                                : &picks[(task - picked.first) / picked.stride * size]);
    });
    return wrong;
}

}  // namespace concord::scattering
