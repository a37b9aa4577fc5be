// Computes a model's curve from named values.
#pragma once

#include <cmath>
#include <map>

#include "core/scattering/calculator.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {

using Values = std::map<std::string, double>;

inline std::vector<double> slot_values(const scattering::CompositeModel& composite, const Values& named) {
    std::vector<double> values = composite.defaults();
    for (const auto& [name, value] : named) values.at(composite.find(name)) = value;
    return values;
}

inline scattering::Points points_2d(const std::vector<double>& qx, const std::vector<double>& qy) {
    scattering::Points points;
    for (std::size_t i = 0; i < qx.size(); ++i) points.add(qx[i], qy[i]);
    return points;
}

inline scattering::Curve curve_of(const std::string& model, const Values& named, const scattering::Points& points,
                                  device::Device& device = shared_device("cpu"),
                                  device::Precision precision = device::Precision::Double) {
    const scattering::CompositeModel composite = scattering::make_composite_model(model);
    return scattering::Calculator(device, precision, composite, points).evaluate(slot_values(composite, named));
}

}  // namespace concord::test
