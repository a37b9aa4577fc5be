#include "core/verify/cases/exact.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace concord::verify {
namespace {

constexpr std::size_t plotted_points = 48;

}  // namespace

Row exactly(Row row, std::span<const double> found, std::span<const double> expected, std::string_view what) {
    std::size_t wrong = 0;
    std::size_t first = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]))) continue;
        if (wrong++ == 0) first = i;
    }
    row.error = static_cast<double>(wrong) / static_cast<double>(expected.size());
    row.tolerance = 0;
    row.status = wrong == 0 ? Status::Pass : Status::Fail;
    if (wrong == 0) return row;
    row.note = fmt::format("{} of {} {} are wrong; the first is number {}, which is {} and should be {}", wrong,
                           expected.size(), what, first, found[first], expected[first]);
    Curves curves{Curves::Axis::Position};
    for (std::size_t i = first - std::min(first, plotted_points / 2); i < expected.size(); ++i) {
        if (curves.x.size() == plotted_points) break;
        curves.x.push_back(static_cast<double>(i));
        curves.expected.push_back(expected[i]);
        curves.found.push_back(found[i]);
    }
    row.curves = std::make_shared<Curves>(std::move(curves));
    return row;
}

}  // namespace concord::verify
