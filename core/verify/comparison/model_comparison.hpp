// One model at fixed points, on the device and on the reference.
#pragma once

#include "core/scattering/calculator.hpp"
#include "core/verify/cases/case.hpp"
#include "core/verify/comparison/tolerance.hpp"

namespace concord::verify {

/// A curve to compute. Resolution is the host's work, so the points have none.
struct Trial {
    scattering::CompositeModel composite;
    scattering::Points points;
    /// One for each slot.
    std::vector<double> values;
    /// The slots to differentiate by.
    std::vector<int> varied;

    std::string dimension() const { return points.is_2d() ? "2d" : "1d"; }
};

/// The parameters that bear on a curve, as "radius = 50, ...".
std::string describe_values(const scattering::CompositeModel& composite, std::span<const double> values);

/// The curve, each of its slopes, any effective radius and volume ratio, the diameter and the volume, end to end.
using Reading = std::vector<double>;

class ModelComparison {
public:
    /// Both outlive it.
    ModelComparison(const DevicePair& devices, const Trial& trial);

    const DevicePair& devices() const { return devices_; }
    const Trial& trial() const { return trial_; }
    /// How much of a reading is the curve and its slopes.
    std::size_t curve_size() const { return trial_.points.q.size() * (1 + trial_.varied.size()); }

    Reading on_device(std::span<const double> values);
    /// Throws CannotCompare.
    Reading on_reference(std::span<const double> values);

    std::vector<Pair> pairs(std::span<const double> values, const Reading& found, const Reading& expected) const;
    /// Fills in a row. What `expected` leaves as NaN is not compared. Stored values have an error of their own.
    Row assess(Row row, std::span<const double> values, const Reading& found, const Reading& expected,
               std::optional<double> stored_error = {}) const;

private:
    std::vector<double> jittered(std::span<const double> values, int seed,
                                 std::span<const std::size_t> positions) const;
    std::string place_of(std::size_t position) const;

    const DevicePair& devices_;
    const Trial& trial_;
    scattering::Calculator device_;
    scattering::Calculator reference_;
};

/// A user's curve, made light enough to compute many times on the reference: with fewer points, and if need be coarser
/// distributions. The values and the kernels stay the same.
Trial lightened(const Trial& trial, const DevicePair& devices, double step_limit);

}  // namespace concord::verify
