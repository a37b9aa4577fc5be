#include "core/verify/speed.hpp"

#include "core/base/stopwatch.hpp"
#include "core/scattering/calculator.hpp"

namespace concord::verify {
namespace {

constexpr int point_count = 2048;
constexpr double enough_seconds = 0.05;
constexpr double longest_rod = 2e6;

}  // namespace

double measure_speed(device::Device& device, device::Precision precision, const Control& control) {
    const scattering::CompositeModel composite = scattering::make_composite_model("cylinder");
    scattering::Points points;
    for (int i = 0; i < point_count; ++i) points.add(0.1 + 0.1 * i / point_count);
    scattering::Calculator calculator(device, precision, composite, points);
    std::vector<double> values = composite.defaults();
    // A longer rod needs more directions.
    for (double& length = values[composite.find("length")];; length *= 4) {
        calculator.evaluate(values, control);  // compiles, and builds the rules
        const Stopwatch watch;
        calculator.evaluate(values, control);
        const double seconds = watch.seconds();
        if (seconds >= enough_seconds || 4 * length > longest_rod) return calculator.steps(values, control) / seconds;
    }
}

}  // namespace concord::verify
