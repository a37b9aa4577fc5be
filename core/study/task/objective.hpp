// What a search sees of a study: curves, or a network.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/study/task/fit_plan.hpp"
#include "core/study/task/results.hpp"

namespace concord::study {

class Objective {
public:
    virtual ~Objective() = default;

    /// Nothing where the model is undefined.
    virtual std::optional<fit::Linearization> linearize(std::span<const double> values) = 0;
    /// Not finite where it is undefined.
    virtual std::vector<double> costs(const fit::Points& points) = 0;
    /// The best is now the point that was last evaluated, or the one of least cost among those.
    virtual void keep_latest() = 0;
    /// For data without errors: costs are in units of the best point's scatter from now on. Gives whether that shifts
    /// the balance between datasets.
    virtual bool estimate_noise() = 0;
    /// The chi-squared to report for the best point, whose cost this is.
    virtual double chi2_of_best(double cost) const = 0;
    /// With a summary that holds no more than what it compares.
    virtual Results best() const = 0;
    /// The same, checked and timed. Without a best point, it serves to learn whether the device is to blame.
    virtual Results conclude() = 0;

    /// For each point, its curves or traces end to end; empty where the model is undefined.
    virtual fit::Points curves(const fit::Points& points) = 0;
    virtual std::vector<std::size_t> curve_lengths() const = 0;
};

/// The noise of one point, from the sum of squared residuals. It is never less than the rounding of the data.
inline double scatter_of(double squares, std::size_t points, std::size_t free, double greatest_value) {
    const auto freedom = static_cast<double>(points > free ? points - free : 1);
    return std::max({std::sqrt(squares / freedom), 1e-15 * greatest_value, 1e-100});
}

}  // namespace concord::study
