#include "core/bench/workloads.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays/evaluate.hpp"
#include "core/arrays/expression/expression.hpp"
#include "core/base/stopwatch.hpp"
#include "core/device/reference/reference_device.hpp"
#include "core/network/run/simulation.hpp"
#include "core/platform/files.hpp"
#include "core/scattering/calculator.hpp"

namespace concord::bench {
namespace {

using device::Device;
using device::Precision;
using network::Description;
using Work = device::Tunable::Work;

/// For each size and direction. A sine takes about 20 operations, and a Bessel function 35.
constexpr double sphere_operations = 50;
constexpr double cylinder_operations = 40;

/// A model whose radius has a distribution.
struct CurveWork {
    CurveWork(const char* model, int count, int radii)
        : composite(scattering::make_composite_model(model)), values(composite.defaults()) {
        for (int i = 1; i <= count; ++i) points.add(0.3 * i / count);
        values[radius + scattering::width_offset] = 0.1;
        values[radius + scattering::points_offset] = radii;
    }

    scattering::CompositeModel composite;
    scattering::Points points;
    std::vector<double> values;
    int radius = composite.find("radius");
};

auto of_curve(const std::shared_ptr<CurveWork>& work, bool has_slopes) {
    return [=](Device& device, Precision precision, const Control& control) -> Repeater {
        const auto calculator =
            std::make_shared<scattering::Calculator>(device, precision, work->composite, work->points,
                                                     has_slopes ? std::vector{work->radius} : std::vector<int>{});
        return [work, calculator, control](int times) {
            // As in a fit, no evaluation has the values of the last.
            std::vector<double> values = work->values;
            for (int k = 0; k < times; ++k) {
                values[work->radius] += 1e-4;
                calculator->evaluate(values, control);
            }
        };
    };
}

/// The first repeat also takes the steps in which its activity settles.
auto of_network(Description description, int settling_steps) {
    description.duration = "10000*second";
    description.seed = 1;
    const auto built = std::make_shared<std::shared_ptr<const network::Network>>();
    return [=](Device& device, Precision precision, const Control& control) -> Repeater {
        if (!*built) *built = network::build(network::compile(description), usable_memory(), control);
        const auto simulation = std::make_shared<network::Simulation>(*built, device, precision);
        return [=](int times) {
            simulation->run_until(std::max(simulation->step(), settling_steps) + times,
                                  [](int, std::span<const double>) {});
        };
    };
}

Description spiking(int size) {
    const auto inputs = [&](const char* name, const std::string& source, const char* effect) {
        return network::SynapsesText{
            .name = name, .source = source, .target = "P", .on_pre = effect, .connect = {.p = 80.0 / size}};
    };
    const std::string border = std::to_string(size / 5 * 4);
    return {
        .groups = {{.name = "P",
                    .size = size,
                    .dynamics = {"dv/dt = (ge + gi + 1.1 - v)/(20*ms) : 1 (unless refractory)\ndge/dt = -ge/(5*ms) : "
                                 "1\ndgi/dt = -gi/(10*ms) : 1",
                                 "exact",
                                 {{"v", "rand()"}}},
                    .threshold = "v > 1",
                    .reset = "v = 0",
                    .refractory = "5*ms"}},
        .synapses = {inputs("E", "P[:" + border + "]", "ge += 0.16"), inputs("H", "P[" + border + ":]", "gi -= 0.9")},
        .monitors = {{.name = "spikes", .source = "P"}}};
}

Description plastic(int size) {
    const char* traces = "w : 1\nda/dt = -a/(20*ms) : 1 (event-driven)\ndb/dt = -b/(20*ms) : 1 (event-driven)";
    return {.groups = {{.name = "noise", .kind = network::GroupKind::Poisson, .size = 10 * size, .rates = "15*Hz"},
                       {.name = "P",
                        .size = size,
                        .dynamics = {"dv/dt = (g - v)/(10*ms) : 1\ndg/dt = -g/(5*ms) : 1", "exact", {{"v", "rand()"}}},
                        .threshold = "v > 1",
                        .reset = "v = 0"}},
            .synapses = {{.name = "S",
                          .source = "noise",
                          .target = "P",
                          .dynamics = {.equations = traces, .initial = {{"w", "rand()"}}},
                          .on_pre = "g += w/35\na += 0.001\nw = clip(w - b, 0, 1)",
                          .on_post = "b += 0.001\nw = clip(w + a, 0, 1)",
                          .connect = {.p = 100.0 / size}}}};
}

/// One frame of waves, of which every `spacing`-th value is kept.
network::LayerText waves(network::Extent extent, int spacing) {
    const auto read = [=](const Control& /*control*/) {
        std::vector<double> values(extent.size());
        for (int k = 0; k < extent.size(); k += spacing) values[k] = std::sin(0.37 * k + 1);
        return values;
    };
    return {.name = "in",
            .kind = network::LayerKind::Input,
            .extent = extent,
            .stored = {.shape = {1, extent.rows, extent.columns, extent.features}, .read = read}};
}

constexpr int layer_features = 64;

Description convolved(int side, int spacing) {
    return {.layers = {waves({side, side, layer_features}, spacing),
                       {.name = "out", .extent = {side, side, layer_features}, .phase = 1}},
            .connections = {
                {.name = "c", .source = "in", .target = "out", .patch = std::vector{3.0, 3.0}, .weights = "randn()"}}};
}

auto of_scan(int size) {
    return [size](Device& device, Precision precision, const Control& control) -> Repeater {
        const arrays::Array ones = precision == Precision::Single
                                       ? arrays::Array::of(std::vector<float>(size, 1), {size / 1024, 1024})
                                       : arrays::Array::of(std::vector<double>(size, 1), {size / 1024, 1024});
        return [&device, control, formula = arrays::read_expression("cumsum(a, axes=1)", {{"a", ones}})](int times) {
            for (int k = 0; k < times; ++k) arrays::evaluate(formula, device, control);
        };
    };
}

}  // namespace

std::vector<Workload> workloads(bool is_small) {
    const int points = is_small ? 128 : 1024;
    const int neurons = is_small ? 5000 : 40'000;
    const int targets = is_small ? 200 : 1000;
    const int side = is_small ? 32 : 96;
    const int elements = is_small ? 1 << 20 : 1 << 24;
    const double layer = 1.0 * side * side * layer_features;
    const auto rods = std::make_shared<CurveWork>("cylinder", points, 35);
    const double rod_amplitudes =
        scattering::Calculator(*device::open_reference(1), Precision::Double, rods->composite, rods->points)
            .steps(rods->values);
    // In a step, 0.15% of the inputs of each target act.
    const double events = 1.5 * targets;
    const int settling = is_small ? 50 : 500;
    constexpr int mixed_spacing = 13;
    return {{"a small fit",
             "evaluation",
             2 * sphere_operations * 200 * 35,
             3 * 200,
             {},
             of_curve(std::make_shared<CurveWork>("sphere", 200, 35), true)},
            {"an orientation average", "curve", cylinder_operations * rod_amplitudes, 2.0 * points, Work::Curves,
             of_curve(rods, false)},
            {"spiking neurons", "step", 10.0 * neurons, 6.0 * neurons, Work::Neurons,
             of_network(spiking(neurons), settling)},
            {"plastic synapses",
             "step",
             50 * events + 6.0 * targets,
             8 * events + 4.0 * targets,
             {},
             of_network(plastic(targets), settling)},
            {"dense layers", "step", 2 * 9 * layer_features * layer, 2 * layer, Work::DenseLayers,
             of_network(convolved(side, 1), 0)},
            {"sparse layers", "step", 2 * 9 * layer_features * layer / mixed_spacing, 2 * layer, Work::MixedLayers,
             of_network(convolved(side, mixed_spacing), 0)},
            {"a scan, with its copies", "array", 1.0 * elements, 2.0 * elements, Work::Arrays, of_scan(elements)}};
}

double seconds_for_each(const Repeater& repeat, double seconds, const Control& control, int most_in_round) {
    constexpr int rounds = 3;
    repeat(1);
    double best = INFINITY;
    const Stopwatch whole;
    for (int times = 1; std::isinf(best) || whole.seconds() < seconds;) {
        control.throw_if_stopped();
        const Stopwatch watch;
        repeat(times);
        const double taken = watch.seconds();
        best = std::min(best, taken / times);
        if (taken < seconds / rounds / 2 && 2 * times <= most_in_round) times *= 2;
    }
    return best;
}

}  // namespace concord::bench
