// A composite model's curve without resolution: the sum of products of its components, and the background.
#pragma once

#include <deque>

#include "core/scattering/component.hpp"

namespace concord::scattering {

/// A piece of a curve, such as one term of a sum.
struct PartialCurve {
    std::string name;
    Column values;
    /// False for S(q), which has no unit.
    bool is_intensity = true;
};

class Mixture {
public:
    explicit Mixture(CurveSetup setup);
    Mixture(const Mixture&) = delete;
    Mixture& operator=(const Mixture&) = delete;

    void set(std::span<const double> values, const Control& control, Recording* recording);

    // The rest is for the last values that were set.

    /// The curve without its background, and its slope by each varied slot.
    Columns at(const Places& places, const Control& control);
    void add_background(Columns& columns) const;
    /// P and S of P@S, the factors of a product, or the terms of a sum. None for one model.
    std::vector<PartialCurve> partial_curves(std::span<const double> q, const Control& control);

    /// Whether the curve differs among points of one |q|.
    bool reads_vectors() const;
    /// How many times the form factors are evaluated for one point.
    double steps_at(double q) const;

    const CurveSetup& setup() const { return setup_; }
    CurveSetup& setup() { return setup_; }
    const std::deque<ComponentCalculator>& components() const { return components_; }

private:
    Columns term_at(const CompositeModel::Term& term, const Places& places, const Control& control);

    CurveSetup setup_;
    std::deque<ComponentCalculator> components_;
    double background_ = 0;
};

}  // namespace concord::scattering
