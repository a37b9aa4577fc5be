#include "core/scattering/resolution/pinhole.hpp"

#include <algorithm>
#include <cmath>

namespace concord::scattering {
namespace {

constexpr double widths_below = 2.5;
constexpr double widths_above = 3;
constexpr double least_q_fraction = 0.02;

}  // namespace

Pinhole::Pinhole(std::span<const double> q, std::span<const double> dq) : Smearing(q.size()) {
    const double least = least_q_fraction * *std::min_element(q.begin(), q.end());
    for (std::size_t i = 0; i < q.size(); ++i) {
        if (dq[i] > 1e-9 * q[i]) {
            const double low = q[i] - widths_below * dq[i];
            windows_.push_back({{std::max(low, least), q[i] + widths_above * dq[i]}, q[i], dq[i]});
            if (-low > least) windows_.push_back({{least, -low}, -q[i], dq[i]});
        } else {
            leave_sharp(i, q[i]);
        }
        first_window_.push_back(windows_.size());
    }

    std::vector<Window> sorted = windows_;
    std::sort(sorted.begin(), sorted.end(),
              [](const Window& a, const Window& b) { return a.interval.low < b.interval.low; });
    for (auto first = sorted.begin(); first != sorted.end();) {
        Interval joined = first->interval;
        auto last = first;
        for (; last != sorted.end() && last->interval.low <= joined.high; ++last)
            joined.high = std::max(joined.high, last->interval.high);
        add_start_panels(joined, {first, last});
        first = last;
    }
}

// With nodes about one dq apart, no feature that the instrument could see falls between them.
void Pinhole::add_start_panels(Interval interval, const std::vector<Window>& windows) {
    std::vector<Window> overlapping;
    bool is_too_wide = false;
    for (const Window& window : windows) {
        if (window.interval.high <= interval.low || window.interval.low >= interval.high) continue;
        overlapping.push_back(window);
        is_too_wide = is_too_wide || interval.width() > 12 * window.width;
    }
    if (!is_too_wide) {
        start.push_back(interval);
        return;
    }
    add_start_panels({interval.low, interval.middle()}, overlapping);
    add_start_panels({interval.middle(), interval.high}, overlapping);
}

Smearing::Row Pinhole::row(std::size_t point) const {
    Row entries;
    for (std::size_t w = first_window_[point]; w < first_window_[point + 1]; ++w) {
        const Window& window = windows_[w];
        add_entries(entries, window.interval, [&](Interval panel, Interval overlap) {
            Nodes nodes(overlap);
            for (int j = 0; j < Nodes::count; ++j) {
                const double z = (nodes.x[j] - window.centre) / window.width;
                nodes.weight[j] *= std::exp(-z * z / 2);
            }
            Series moments{};
            add_moments(panel, nodes, moments);
            return moments;
        });
    }
    normalise(entries);
    return entries;
}

}  // namespace concord::scattering
