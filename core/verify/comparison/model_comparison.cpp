#include "core/verify/comparison/model_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.hpp"
#include "core/device/reference/reference_device.hpp"

namespace concord::verify {
namespace {

using device::Precision;
using scattering::CompositeModel;

/// Devices choose their rules for blocks of different sizes, so each rule must be exact to well within the tolerance.
constexpr double accuracy = 1e-13;
constexpr std::size_t most_points = 1 << 16;
constexpr std::size_t few_points = 16;

Reading flattened(const scattering::Curve& curve) {
    Reading reading;
    for (const scattering::Column& column : curve.columns) reading.insert(reading.end(), column.begin(), column.end());
    if (curve.derived) reading.insert(reading.end(), {curve.derived->effective_radius, curve.derived->volume_ratio});
    reading.insert(reading.end(), {curve.diameter, curve.volume});
    return reading;
}

/// About `count` of the points, unevenly, so that no column of a detector is favoured.
scattering::Points thinned(const scattering::Points& points, std::size_t count) {
    scattering::Points kept;
    const double stride = std::max(1.0, static_cast<double>(points.q.size()) / static_cast<double>(count));
    for (std::size_t k = 0; k < std::min(count, points.q.size()); ++k) {
        const double within = std::fmod(static_cast<double>(k) * 0.618034, 1);
        kept.add_from(points, static_cast<std::size_t>((static_cast<double>(k) + within) * stride));
    }
    return kept;
}

/// Halves the finest distribution, unless all are coarse already.
bool coarsen(Trial& trial) {
    double* finest = nullptr;
    for (int slot = 0; slot < std::ssize(trial.values); ++slot) {
        if (!scattering::has_width(trial.composite, trial.values, slot)) continue;
        double* points = &trial.values[slot + scattering::points_offset];
        if (finest == nullptr || *points > *finest) finest = points;
    }
    if (finest == nullptr || *finest <= 3) return false;
    *finest = 2 * std::floor(*finest / 4) + 1;  // an odd number keeps the centre, which is within the limits
    return true;
}

}  // namespace

std::string describe_values(const CompositeModel& composite, std::span<const double> values) {
    std::vector<std::string> given;
    for (int s = 0; s < std::ssize(values); ++s) {
        const scattering::ParameterSpec& slot = composite.slots[s];
        if (slot.owner >= 0 && !scattering::has_width(composite, values, slot.owner)) continue;
        if (!scattering::is_in_use(composite, values, s) || (slot.is_magnetic && values[s] == slot.default_value))
            continue;
        given.push_back(slot.kind == scattering::ParameterSpec::Kind::Named
                            ? fmt::format("{} = \"{}\"", slot.name, slot.choices.at(static_cast<int>(values[s])))
                            : fmt::format("{} = {:.10g}", slot.name, values[s]));
    }
    return join(given, ", ");
}

ModelComparison::ModelComparison(const DevicePair& devices, const Trial& trial)
    : devices_(devices),
      trial_(trial),
      device_(devices.device, devices.precision, trial.composite, trial.points, trial.varied, accuracy),
      reference_(devices.reference, Precision::Double, trial.composite, trial.points, trial.varied, accuracy) {
    device_.trust_built_in_models();
    reference_.trust_built_in_models();
}

Reading ModelComparison::on_device(std::span<const double> values) {
    return flattened(device_.evaluate(values, devices_.control));
}

Reading ModelComparison::on_reference(std::span<const double> values) {
    if (const auto invalid = scattering::validate_values(trial_.composite, values, trial_.points))
        throw CannotCompare(invalid->cause);
    try {
        const scattering::Curve curve = reference_.evaluate(values, devices_.control);
        if (curve.has_unsettled_average)
            throw CannotCompare(
                "the orientation average does not converge on the CPU either; check the model's diameter");
        return flattened(curve);
    } catch (const ComputeError& error) {
        throw CannotCompare(error.what());
    }
}

std::vector<Pair> ModelComparison::pairs(std::span<const double> values, const Reading& found,
                                         const Reading& expected) const {
    const std::size_t points = trial_.points.q.size();
    // A background would hide the model's own error.
    const double background = values[CompositeModel::background];
    const auto signal = [&](std::size_t i) { return std::abs(expected[i] - background) + 1e-5 * std::abs(background); };
    std::vector<Pair> all;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        double scale = i < points ? signal(i) : std::abs(expected[i]);
        if (i >= points && i < curve_size())
            scale = scale_of_slope(expected[i], signal(i % points), values[trial_.varied[i / points - 1]]);
        all.push_back({found[i], expected[i], scale, i < points});
    }
    return all;
}

std::vector<double> ModelComparison::jittered(std::span<const double> values, int seed,
                                              std::span<const std::size_t> positions) const {
    const std::size_t count = trial_.points.q.size();
    scattering::Points points;
    for (const std::size_t position : positions) points.add_from(trial_.points, position % count);
    const std::unique_ptr<device::Device> device = device::open_jittered(seed);
    scattering::Calculator calculator(*device, devices_.precision, trial_.composite, points, trial_.varied, accuracy);
    calculator.trust_built_in_models();
    const Reading reading = flattened(calculator.evaluate(values, devices_.control));
    std::vector<double> picked;
    for (const std::size_t position : positions) {
        picked.push_back(position < curve_size()
                             ? reading[position / count * positions.size() + picked.size()]
                             : reading[positions.size() * (1 + trial_.varied.size()) + position - curve_size()]);
    }
    return picked;
}

std::string ModelComparison::place_of(std::size_t position) const {
    if (position >= curve_size()) {
        const bool has_derived = trial_.composite.has_derived();
        constexpr std::array moments{"effective radius", "volume ratio", "diameter", "volume"};
        return fmt::format("for the {}", moments.at(position - curve_size() + (has_derived ? 0 : 2)));
    }
    const scattering::Points& points = trial_.points;
    const std::size_t i = position % points.q.size();
    std::string point = points.is_2d() ? fmt::format("at qx = {:.4g}, qy = {:.4g}", points.qx[i], points.qy[i])
                                       : fmt::format("at q = {:.4g}", points.q[i]);
    if (position == i) return point;
    return fmt::format("for the slope by {} {}",
                       trial_.composite.slots[trial_.varied[position / points.q.size() - 1]].name, point);
}

Row ModelComparison::assess(Row row, std::span<const double> values, const Reading& found, const Reading& expected,
                            std::optional<double> stored_error) const {
    row.values = describe_values(trial_.composite, values);
    if (std::none_of(expected.begin(), expected.begin() + (stored_error ? expected.size() : curve_size()),
                     [](double value) { return std::isfinite(value); })) {
        row.note = "the model has no finite value here, on the CPU either";
        return row;
    }
    const std::vector<Pair> all = pairs(values, found, expected);
    ComparisonRules rules{devices_.precision,
                          [&](int seed, auto positions) { return jittered(values, seed, positions); }};
    rules.least = std::max(rules.least, stored_error.value_or(0));
    const Agreement agreement = compare(all, rules);
    row.error = agreement.error;
    row.tolerance = agreement.tolerance;
    row.status = agreement.holds ? Status::Pass : Status::Fail;
    if (!agreement.holds) {
        row.note = fmt::format("the device {} {}",
                               describe(all[agreement.worst], stored_error ? "the known value is" : "the CPU gives"),
                               place_of(agreement.worst));
    } else if (devices_.precision == Precision::Single && agreement.is_too_coarse()) {
        row.status = Status::Skip;
        row.needs_double = true;
        row.note = "single precision cannot serve this model with these values, on any device";
    }
    // The column that failed, or else the curve.
    const std::size_t points = trial_.points.q.size();
    const std::size_t first =
        agreement.holds || agreement.worst >= curve_size() ? 0 : agreement.worst / points * points;
    row.curves = std::make_shared<Curves>(Curves{Curves::Axis::Q,
                                                 trial_.points.q,
                                                 {&expected[first], &expected[first] + points},
                                                 {&found[first], &found[first] + points}});
    return row;
}

Trial lightened(const Trial& trial, const DevicePair& devices, double step_limit) {
    Trial light{trial.composite, thinned(trial.points, most_points), trial.values, trial.varied};
    scattering::Calculator calculator(devices.reference, Precision::Double, light.composite, light.points, {},
                                      accuracy);
    try {
        for (;;) {
            const double excess = calculator.steps(light.values, devices.control) / step_limit;
            const std::size_t points = light.points.q.size();
            if (excess <= 1) return light;
            if (points > few_points) {
                const auto affordable = static_cast<std::size_t>(static_cast<double>(points) / (1.1 * excess));
                light.points = thinned(light.points, std::max(few_points, affordable));
            } else if (!coarsen(light)) {
                // What is left is the order of the orientation average, which falls with q.
                const scattering::Points costly = std::exchange(light.points, {});
                for (const double q : costly.q) light.points.add(q / 2);
                if (costly.is_2d() || costly.greatest_q == 0) light.points = costly;
                if (light.points.q == costly.q) return light;
            }
        }
    } catch (const ComputeError& error) {
        throw CannotCompare(error.what());
    }
}

}  // namespace concord::verify
