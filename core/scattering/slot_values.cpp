#include "core/scattering/slot_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace concord::scattering {
namespace {

constexpr double grid_limit = 1e7;
/// Of q times a size. Past this, rounding alone moves a fringe by about the stated accuracy.
constexpr double phase_limit = 1e9;

}  // namespace

bool has_width(const Recipe& recipe, std::span<const double> values, int slot) {
    return recipe.slots[slot].role == Role::Size && values[slot + width_offset] > 0 && values[slot + points_offset] > 1;
}

double phase_of(const Recipe& recipe, std::span<const double> values, int slot, const Points& points) {
    if (recipe.slots[slot].role != Role::Size && recipe.slots[slot].name != "radius_effective") return 0;
    const double spread =
        has_width(recipe, values, slot) ? values[slot + width_offset] * std::max(values[slot + reach_offset], 1.0) : 0;
    return points.greatest_q * std::abs(values[slot]) * (1 + spread);
}

std::vector<DistributionPoint> distribution_of(const Recipe& recipe, std::span<const double> values, int slot) {
    return sample({static_cast<Shape>(values[slot + shape_offset]), values[slot], values[slot + width_offset],
                   static_cast<int>(values[slot + points_offset]), values[slot + reach_offset]},
                  recipe.slots[slot].min, recipe.slots[slot].max);
}

std::optional<Objection> find_objection(const Recipe& recipe, std::span<const double> values, const Points& points) {
    const bool is_2d = points.is_2d();
    double grid = 1;
    for (int slot = 0; slot < std::ssize(recipe.slots); ++slot) {
        const std::string& name = recipe.slots[slot].name;
        if (is_2d && recipe.slots[slot].role == Role::Orientation && values[slot + width_offset] > 0) {
            return Objection{slot + width_offset,
                             fmt::format("this version has no dispersity in angle; set {}_pd to 0", name)};
        }
        if (const double phase = phase_of(recipe, values, slot, points); phase > phase_limit) {
            return Objection{slot, fmt::format("{} = {:g} is too large to compute: with its distribution, q times it "
                                               "reaches {:.2g}, and the limit is {:g}; check that it is in Å",
                                               name, values[slot], phase, phase_limit)};
        }
        if (!has_width(recipe, values, slot)) continue;
        grid *= values[slot + points_offset];
        if (grid > grid_limit) {
            return Objection{
                slot + points_offset,
                fmt::format(
                    "the distributions make a grid of {:.3g} points or more, and the limit is {:g}; lower {}_pd_n",
                    grid, grid_limit, name)};
        }
        if (distribution_of(recipe, values, slot).empty()) {
            return Objection{
                slot + points_offset,
                fmt::format(
                    "no point of the distribution of {0} is inside its range; raise {0}_pd_n or lower {0}_pd_nsigma",
                    name)};
        }
    }
    if (is_2d && recipe.form.model->is_oriented() && is_on(recipe.structure_mode, values)) {
        return Objection{recipe.structure_mode,
                         "the beta correction is not defined for oriented particles; set structure_factor_mode to 0"};
    }
    return std::nullopt;
}

}  // namespace concord::scattering
