// What follows from the values of a recipe's slots, and whether they can be computed with.
#pragma once

#include <optional>
#include <span>

#include "core/scattering/distribution.hpp"
#include "core/scattering/points.hpp"
#include "core/scattering/recipe.hpp"

namespace concord::scattering {

/// False for a repeated parameter beyond its count.
bool is_in_use(const Recipe& recipe, std::span<const double> values, int slot);
/// The values of a model's own parameters.
std::vector<double> values_of(const Recipe::Part& part, std::span<const double> values);
/// Among the parameters of the part's model, the SLDs that have a magnetic part. That shows only at 2-D points.
std::vector<int> magnetised_slds(const Recipe::Part& part, std::span<const double> values);
/// Whether the slot is a size or an angle whose distribution has more than one point.
bool has_width(const Recipe& recipe, std::span<const double> values, int slot);
Distribution stated_distribution(std::span<const double> values, int slot);
/// Its even grid. For a converged distribution, that is an outline, and not what is integrated.
std::vector<DistributionPoint> distribution_of(const Recipe& recipe, std::span<const double> values, int slot);

/// The greatest q times the greatest value of a size; 0 for any other slot.
double phase_of(const Recipe& recipe, std::span<const double> values, int slot, const Points& points);

/// False too for a mode that the recipe lacks.
inline bool is_on(int mode_slot, std::span<const double> values) {
    return mode_slot >= 0 && values[mode_slot] > 0;
}

/// A slot whose value the recipe cannot be computed with, and why.
struct Objection {
    int slot;
    std::string cause;
};
/// For values that are each within their limits.
std::optional<Objection> find_objection(const Recipe& recipe, std::span<const double> values, const Points& points);

}  // namespace concord::scattering
