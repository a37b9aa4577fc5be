#include "core/scattering/kernels/recording.hpp"

#include <algorithm>
#include <cmath>

namespace concord::scattering {
namespace {

constexpr std::size_t suspect_limit = 4;

}  // namespace

TaskSample TaskSample::lane(std::size_t number) const {
    TaskSample one{.rule_q = rule_q, .axes = axes, .extent = extent};
    if (!x.empty()) one.x = {x[number]};
    if (!y.empty()) one.y = {y[number]};
    for (std::size_t i = number; i < sums.size(); i += lanes()) one.sums.push_back(sums[i]);
    return one;
}

std::optional<std::size_t> first_not_finite(std::span<const double> results, std::size_t tasks) {
    const auto bad = std::find_if(results.begin(), results.end(), [](double sum) { return !std::isfinite(sum); });
    return bad == results.end() ? std::nullopt : std::optional((bad - results.begin()) / (results.size() / tasks));
}

TaskSampler::Picks TaskSampler::picks(std::size_t tasks) const {
    std::size_t stride = stride_;
    while ((seen_ + tasks) / stride > limit_) stride *= 2;
    return {(stride - seen_ % stride) % stride, stride};
}

void TaskSampler::offer(std::size_t tasks, std::optional<std::size_t> not_finite,
                        const std::function<TaskSample(std::size_t)>& share_of) {
    if (tasks >= largest_launch_) {
        largest_launch_ = tasks;
        suspects_.resize(std::max<std::size_t>(suspects_.size(), 1));
        suspects_[0] = share_of(tasks - 1);
    }
    if (not_finite && suspects_.size() < suspect_limit) suspects_.push_back(share_of(*not_finite));

    const Picks picked = picks(tasks);
    for (; stride_ < picked.stride; stride_ *= 2) {
        for (std::size_t i = 2; i < spread_.size(); i += 2) spread_[i / 2] = std::move(spread_[i]);
        spread_.resize((spread_.size() + 1) / 2);
    }
    for (std::size_t task = picked.first; task < tasks; task += stride_) spread_.push_back(share_of(task));
    seen_ += tasks;
}

}  // namespace concord::scattering
