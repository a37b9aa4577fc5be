// A dataset's curve and its derivatives: the form factor, the structure factor, scale, background and resolution.
#pragma once

#include <optional>

#include "core/scattering/evaluator.hpp"
#include "core/scattering/pinhole.hpp"
#include "core/scattering/slot_values.hpp"

namespace concord::scattering {

struct Derived {
    double effective_radius;
    double volume_ratio;
};

struct Curve {
    /// The intensity, then its derivative by each varied slot.
    Columns columns;
    std::optional<Derived> derived;
    /// The mean volume of material, by which the curve was divided.
    double volume = 1;
    /// The greatest, by which the orientation average was planned.
    double diameter = 0;
    std::vector<std::string> warnings;
};

constexpr double default_accuracy = 1e-6;

class Calculator {
public:
    /// The device, the recipe and the points outlive the calculator. `varied` are the slots to differentiate by.
    Calculator(device::Device& device, device::Precision precision, const Recipe& recipe, const Points& points,
               std::vector<int> varied = {}, double accuracy = default_accuracy);

    /// One value a slot, without objection. Compiles only when a distribution or a mode is turned on or off.
    Curve evaluate(std::span<const double> values, const Control& control = {}, Recording* recording = nullptr);
    /// How many times the form factor is evaluated for all of the points, without resolution.
    double steps(std::span<const double> values, const Control& control = {});

    double compile_seconds() const { return compile_seconds_; }

private:
    struct Mixing;

    bool is_varied(int slot) const;
    KernelPlan plan_for(const Recipe::Part& part, std::span<const double> values) const;
    void prepare(std::unique_ptr<Evaluator>& evaluator, const KernelPlan& plan);
    Mixing set_up(std::span<const double> values, const Control& control, Recording* recording);
    Columns unsmeared(const Mixing& mixing, std::span<const double> q, const Control& control);

    device::Device& device_;
    device::Precision precision_;
    const Recipe& recipe_;
    const Points& points_;
    std::vector<int> varied_;
    double accuracy_;
    std::unique_ptr<Evaluator> form_;
    std::unique_ptr<Evaluator> structure_;
    std::optional<Pinhole> pinhole_;
    double compile_seconds_ = 0;
};

}  // namespace concord::scattering
