#include "core/scattering/slot_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace concord::scattering {
namespace {

constexpr double grid_limit = 1e7;
constexpr std::size_t corner_limit = 64;
/// Of q times a size. Past this, rounding alone moves a fringe by about the stated accuracy.
constexpr double phase_limit = 1e9;

/// Whether a distribution is computed: that of an angle changes no mean over directions.
bool is_spread(const Recipe& recipe, std::span<const double> values, int slot, const Points& points) {
    return has_width(recipe, values, slot) && (recipe.slots[slot].role == Role::Size || points.is_2d());
}

std::optional<Objection> object_to_slot(const Recipe& recipe, std::span<const double> values, int slot,
                                        const Points& points) {
    const std::string& name = recipe.slots[slot].name;
    if (const double phase = phase_of(recipe, values, slot, points); phase > phase_limit) {
        return Objection{slot, fmt::format("{} = {:g} is too large to compute: with its distribution, q times it "
                                           "reaches {:.2g}, and the limit is {:g}; check that it is in Å",
                                           name, values[slot], phase, phase_limit)};
    }
    if (!is_spread(recipe, values, slot, points)) return std::nullopt;
    const auto shape = static_cast<Shape>(values[slot + shape_offset]);
    if (recipe.slots[slot].role == Role::Orientation && (shape == Shape::Lognormal || shape == Shape::Schulz)) {
        return Objection{slot + shape_offset,
                         fmt::format("an angle spreads to both sides, which a {} distribution cannot; set {}_pd_type "
                                     "to gaussian, uniform, rectangle or boltzmann",
                                     shape_names()[static_cast<int>(shape)], name)};
    }
    if (!distribution_of(recipe, values, slot).empty()) return std::nullopt;
    return Objection{
        slot + points_offset,
        fmt::format("no point of the distribution of {0} is inside its range; raise {0}_pd_n or lower {0}_pd_nsigma",
                    name)};
}

std::optional<Objection> object_to_grid(const Recipe& recipe, const Recipe::Part& part, std::span<const double> values,
                                        const Points& points) {
    double grid = 1;
    int finest = -1;
    std::vector<std::string> counts;
    for (const int slot : part.slots) {
        if (!is_spread(recipe, values, slot, points)) continue;
        const int count = slot + points_offset;
        grid *= values[count];
        counts.push_back(fmt::format("{}", values[count]));
        if (finest < 0 || values[count] >= values[finest]) finest = count;
    }
    if (grid <= grid_limit || recipe.dispersity == Dispersity::Converged) return std::nullopt;
    return Objection{finest,
                     fmt::format("the distributions make a grid of {:.3g} points ({}), and the limit is {:g}; lower {}",
                                 grid, join(counts, " × "), grid_limit, recipe.slots[finest].name)};
}

/// Whether the rule holds at a corner of the grid of the distributions that it reads.
bool is_kept_in_part(const Recipe& recipe, const Recipe::Part& part, std::span<const double> values, const Rule& rule) {
    std::vector<std::vector<double>> corners{values_of(part, values)};
    for (const int p : rule.parameters) {
        if (!has_width(recipe, values, part.slots[p]) || corners.size() > corner_limit) continue;
        const std::vector<DistributionPoint> spread = distribution_of(recipe, values, part.slots[p]);
        for (std::size_t c = corners.size(); c-- > 0;) {
            corners.push_back(corners[c]);
            corners[c][p] = spread.front().value;
            corners.back()[p] = spread.back().value;
        }
    }
    return std::any_of(corners.begin(), corners.end(), [&](const std::vector<double>& corner) {
        const std::vector<const Rule*> broken = broken_rules(*part.model, corner);
        return std::count(broken.begin(), broken.end(), &rule) == 0;
    });
}

std::optional<Objection> object_to_shape(const Recipe& recipe, const Recipe::Part& part,
                                         std::span<const double> values) {
    if (part.model->rules.empty()) return std::nullopt;
    for (const Rule* rule : broken_rules(*part.model, values_of(part, values))) {
        if (rule->is_warning || is_kept_in_part(recipe, part, values, *rule)) continue;
        std::vector<std::string> given;
        int culprit = Recipe::scale;
        for (const int p : rule->parameters) {
            const int slot = part.slots[p];
            given.push_back(fmt::format("{} = {:g}", recipe.slots[slot].name, values[slot]));
            if (culprit == Recipe::scale || values[slot] != recipe.slots[slot].default_value) culprit = slot;
        }
        return Objection{culprit, fmt::format("no {} has {}: {}", part.model->name, join(given, " and "), rule->text)};
    }
    return std::nullopt;
}

}  // namespace

bool is_in_use(const Recipe& recipe, std::span<const double> values, int slot) {
    const Slot& about = recipe.slots[slot];
    return about.counter < 0 || about.repeat <= values[about.counter];
}

std::vector<double> values_of(const Recipe::Part& part, std::span<const double> values) {
    std::vector<double> own(part.model->parameters.size());
    for (std::size_t p = 0; p < own.size(); ++p) own[p] = values[part.slots[p]];
    return own;
}

std::vector<int> magnetised_slds(const Recipe::Part& part, std::span<const double> values) {
    const std::vector<Parameter>& parameters = part.model->parameters;
    std::vector<int> found;
    std::size_t strength = parameters.size();
    for (int p = 0; p < std::ssize(parameters) && strength < part.slots.size(); ++p) {
        if (parameters[p].role != Role::Sld) continue;
        if (values[part.slots[strength]] != 0) found.push_back(p);
        strength += static_cast<int>(Magnetisation::Count);
    }
    return found;
}

bool has_width(const Recipe& recipe, std::span<const double> values, int slot) {
    const Role role = recipe.slots[slot].role;
    return (role == Role::Size || role == Role::Orientation) && values[slot + width_offset] > 0 &&
           (values[slot + points_offset] > 1 || recipe.dispersity == Dispersity::Converged) &&
           is_in_use(recipe, values, slot);
}

double phase_of(const Recipe& recipe, std::span<const double> values, int slot, const Points& points) {
    if (recipe.slots[slot].role != Role::Size && !recipe.slots[slot].name.ends_with("radius_effective")) return 0;
    const double spread =
        has_width(recipe, values, slot) ? values[slot + width_offset] * std::max(values[slot + reach_offset], 1.0) : 0;
    return points.greatest_q * std::abs(values[slot]) * (1 + spread);
}

Distribution stated_distribution(std::span<const double> values, int slot) {
    return {static_cast<Shape>(values[slot + shape_offset]), values[slot], values[slot + width_offset],
            static_cast<int>(values[slot + points_offset]), values[slot + reach_offset]};
}

std::vector<DistributionPoint> distribution_of(const Recipe& recipe, std::span<const double> values, int slot) {
    const Slot& about = recipe.slots[slot];
    Distribution distribution = stated_distribution(values, slot);
    if (recipe.dispersity == Dispersity::Converged) {
        const bool has_long_tail = distribution.shape == Shape::Lognormal || distribution.shape == Shape::Schulz;
        distribution.points = 61;
        distribution.reach = 4 + (has_long_tail ? 12 * std::min(distribution.width, 1.0) : 0);
    }
    if (about.role != Role::Orientation) return sample(distribution, about.min, about.max);
    return sample_turns(distribution, about.min, about.max, about.name.ends_with("theta"));
}

std::optional<Objection> find_objection(const Recipe& recipe, std::span<const double> values, const Points& points) {
    for (const Recipe::Part* part : recipe.parts()) {
        if (auto found = object_to_grid(recipe, *part, values, points)) return found;
        for (const int slot : part->slots) {
            if (auto found = object_to_slot(recipe, values, slot, points)) return found;
        }
        if (auto found = object_to_shape(recipe, *part, values)) return found;
    }
    for (const Recipe::Component& component : recipe.components) {
        const bool is_oriented = component.form.model->is_oriented();
        if (points.is_2d() && is_on(component.structure_mode, values) &&
            (is_oriented || !magnetised_slds(component.form, values).empty())) {
            return Objection{
                component.structure_mode,
                fmt::format("the beta correction is not defined for {} particles; set {} to 0",
                            is_oriented ? "oriented" : "magnetic", recipe.slots[component.structure_mode].name)};
        }
    }
    return std::nullopt;
}

}  // namespace concord::scattering
