#include "core/scattering/resolution/slit.hpp"

#include <algorithm>
#include <cmath>

namespace concord::scattering {
namespace {

/// Of its point's q: a side under this is taken as 0. It also keeps the integral off the origin, where I may be
/// infinite.
constexpr double negligible_side = 1e-7;
constexpr double start_panel_ratio = 1.25;

}  // namespace

double Slit::Rectangle::reach() const {
    return std::hypot(along.high, length);
}

double Slit::Rectangle::weight(double distance) const {
    if (length == 0) return 1;
    const auto leg = [&](double other) { return std::sqrt(std::max((distance - other) * (distance + other), 0.0)); };
    if (along.width() == 0) return distance / leg(along.low);
    // The arc from where the circle enters the rectangle to where it leaves.
    const double leaves = std::min(std::atan2(leg(along.low), along.low), std::atan2(length, leg(length)));
    return distance * std::max(leaves - std::atan2(leg(along.high), along.high), 0.0);
}

Slit::Slit(std::span<const double> q, std::span<const double> length, std::span<const double> width)
    : Smearing(q.size()), rectangles_(q.size()) {
    Interval range{HUGE_VAL, 0};
    for (std::size_t i = 0; i < q.size(); ++i) {
        const double least = negligible_side * (q[i] > 0 ? q[i] : std::max(length[i], width[i]) / 1000);
        const double long_side = length[i] > 1000 * least ? length[i] : 0;
        const double half = width[i] > least ? width[i] : 0;
        if (long_side == 0 && half == 0) {
            leave_sharp(i, q[i]);
            continue;
        }
        rectangles_[i].push_back({{std::max(q[i] - half, least), std::max(q[i] + half, least)}, long_side});
        if (half - q[i] > least) rectangles_[i].push_back({{least, half - q[i]}, long_side});
        range = {std::min(range.low, rectangles_[i][0].along.low), std::max(range.high, rectangles_[i][0].reach())};
    }
    while (range.low < range.high) {
        start.push_back({range.low, range.low * start_panel_ratio});
        range.low = start.back().high;
    }
}

// The weight changes its form where the circle meets a corner or the far side, and goes as a square root just beyond.
// So each stretch is integrated in s = √(distance - its start), with shorter steps where an earlier start is near.
void Slit::add_rectangle(Row& entries, const Rectangle& rectangle) const {
    const auto [along, length] = rectangle;
    std::vector<double> starts{-along.low,       along.low, along.high, length, std::hypot(along.low, length),
                               rectangle.reach()};
    std::sort(starts.begin(), starts.end());
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    for (std::size_t k = 1; k + 1 < starts.size(); ++k) {
        const double origin = starts[k];
        if (origin < along.low) continue;
        const double first_step = std::sqrt(origin - starts[k - 1]);
        add_entries(entries, {origin, starts[k + 1]}, [&](Interval panel, Interval overlap) {
            Series moments{};
            const double end = std::sqrt(overlap.high - origin);
            for (Interval step{0, std::sqrt(overlap.low - origin)}; step.high < end;) {
                step = {step.high, std::min(end, 4 * std::max(step.high, first_step))};
                Nodes nodes(step);
                for (int j = 0; j < Nodes::count; ++j) {
                    const double s = nodes.x[j];
                    nodes.x[j] = origin + s * s;
                    nodes.weight[j] *= along.width() == 0 && origin == along.low
                                           ? nodes.x[j] / std::sqrt(origin + nodes.x[j])
                                           : s * rectangle.weight(nodes.x[j]);
                }
                add_moments(panel, nodes, moments);
            }
            return moments;
        });
    }
}

Smearing::Row Slit::row(std::size_t point) const {
    Row entries;
    for (const Rectangle& rectangle : rectangles_[point]) add_rectangle(entries, rectangle);
    normalise(entries);
    return entries;
}

}  // namespace concord::scattering
