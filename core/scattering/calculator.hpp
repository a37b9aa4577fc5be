// A dataset's curve and its derivatives: the form factor, the structure factor, scale, background and resolution.
#pragma once

#include <optional>

#include "core/scattering/evaluator.hpp"
#include "core/scattering/pinhole.hpp"
#include "core/scattering/recipe.hpp"

namespace concord::scattering {

struct Points {
    /// |q|, for 2-D points too.
    std::vector<double> q;
    /// Empty for 1-D points.
    std::vector<double> qx;
    std::vector<double> qy;
    /// Pinhole widths of 1-D points, or empty.
    std::vector<double> dq;

    /// The greatest of `q`, kept so that checking values need not search for it.
    double greatest_q = 0;

    bool is_2d() const { return !qx.empty(); }
};

struct Derived {
    double effective_radius;
    double volume_ratio;
};

struct Curve {
    /// The intensity, then its derivative by each varied slot.
    Columns columns;
    std::optional<Derived> derived;
    std::vector<std::string> warnings;
};

constexpr double default_accuracy = 1e-6;

/// A slot whose value the recipe cannot be computed with, and why.
struct Objection {
    int slot;
    std::string cause;
};
/// For values that are each within their limits.
std::optional<Objection> find_objection(const Recipe& recipe, std::span<const double> values, const Points& points);

class Calculator {
public:
    /// The device, the recipe and the points outlive the calculator. `varied` are the slots to differentiate by.
    Calculator(device::Device& device, device::Precision precision, const Recipe& recipe, const Points& points,
               std::vector<int> varied = {}, double accuracy = default_accuracy);

    /// One value a slot, without objection. Compiles only when a distribution or a mode is turned on or off.
    Curve evaluate(std::span<const double> values, const Control& control = {});

    double compile_seconds() const { return compile_seconds_; }

private:
    struct Mixing;

    bool is_varied(int slot) const;
    KernelPlan plan_for(const Recipe::Part& part, std::span<const double> values) const;
    void prepare(std::unique_ptr<Evaluator>& evaluator, const KernelPlan& plan);
    Mixing set_up(std::span<const double> values);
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
