#include "core/scattering/recording.hpp"

#include <algorithm>
#include <cmath>

namespace concord::scattering {
namespace {

constexpr std::size_t suspect_limit = 4;

}  // namespace

Share Share::lane(std::size_t number) const {
    Share one{rule_q, axes};
    if (!x.empty()) one.x = {x[number]};
    if (!y.empty()) one.y = {y[number]};
    for (std::size_t i = number; i < sums.size(); i += lanes()) one.sums.push_back(sums[i]);
    return one;
}

void ShareSample::offer(std::size_t tasks, std::span<const double> results,
                        const std::function<Share(std::size_t)>& share_of) {
    if (tasks >= largest_launch_) {
        largest_launch_ = tasks;
        suspects_.resize(std::max<std::size_t>(suspects_.size(), 1));
        suspects_[0] = share_of(tasks - 1);
    }
    if (suspects_.size() < suspect_limit) {
        const auto bad = std::find_if(results.begin(), results.end(), [](double sum) { return !std::isfinite(sum); });
        if (bad != results.end()) suspects_.push_back(share_of((bad - results.begin()) / (results.size() / tasks)));
    }

    for (; (seen_ + tasks) / stride_ > limit_; stride_ *= 2) {
        for (std::size_t i = 2; i < spread_.size(); i += 2) spread_[i / 2] = std::move(spread_[i]);
        spread_.resize((spread_.size() + 1) / 2);
    }
    for (std::size_t task = (stride_ - seen_ % stride_) % stride_; task < tasks; task += stride_)
        spread_.push_back(share_of(task));
    seen_ += tasks;
}

}  // namespace concord::scattering
