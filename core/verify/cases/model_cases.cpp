#include "core/verify/cases/model_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/verify/cases/known_cases.hpp"
#include "core/verify/cases/seeded_random.hpp"
#include "core/verify/cases/sensitivity.hpp"

namespace concord::verify {
namespace {

using scattering::CompositeModel;
using scattering::Role;

/// More than a GPU's block, and not a multiple of any.
constexpr int curve_points = 37;
constexpr int most_distributions = 3;
constexpr int most_repeats = 3;
constexpr int draw_limit = 100;
constexpr double subject_step_limit = 4e6;

double draw_value(SeededRandom& draw, const scattering::ParameterSpec& slot) {
    const double usual = slot.default_value;
    double value = usual == 0 ? draw.between(0, 1) : usual * draw.between(0.7, 1.3);
    if (slot.role == Role::Size && usual != 0) value = usual * draw.scaled(0.3, 2);
    if (slot.role == Role::Sld) value = draw.between(-0.5, 7);
    if (slot.role == Role::Orientation) value = draw.between(-170, 170);
    if (slot.is_magnetic)
        value = draw.between(std::max(slot.min, slot.unit == "degrees" ? -170.0 : -3),
                             std::min(slot.max, slot.unit == "degrees" ? 170.0 : 3));
    if (slot.typical) value = draw.between(slot.typical->at(0), slot.typical->at(1));
    if (slot.is_whole && !slot.typical) value = draw.between(slot.min, slot.choices.empty() ? most_repeats : slot.max);
    if (slot.is_whole) value = std::round(value);
    // Short, so that a report can give it exactly.
    const double unit = std::pow(10, 3 - std::floor(std::log10(std::abs(value) + 1e-30)));
    return std::clamp(std::round(value * unit) / unit, slot.min, slot.max);
}

/// Each further kernel costs a driver up to a second, so the quick suite gives these to only two models.
bool stands_for_all(const std::string& model) {
    return model == "core_shell_sphere" || model == "cylinder";
}

struct Variant {
    bool is_2d;
    bool is_disperse;
    /// With distributions of the angles too, and magnetism.
    bool is_polarised_and_turned = false;
};

std::vector<double> draw_values(const CompositeModel& composite, Variant variant, SeededRandom& draw) {
    std::vector<double> values = composite.defaults();
    int distributions = 0;
    // An orientation average multiplies the work of every point.
    const bool is_costly = !variant.is_2d && composite.first_model().symmetry != scattering::Symmetry::Isotropic &&
                           !stands_for_all(composite.name);
    for (int s = 0; s < std::ssize(composite.slots); ++s) {
        const scattering::ParameterSpec& slot = composite.slots[s];
        const bool is_drawn = slot.is_magnetic
                                  ? variant.is_polarised_and_turned
                                  : slot.is_whole || slot.kind == scattering::ParameterSpec::Kind::Continuous;
        if (!is_drawn || slot.owner >= 0 || !scattering::is_in_use(composite, values, s)) continue;
        values[s] = s == CompositeModel::background ? 0 : draw_value(draw, slot);
        const bool is_turned = variant.is_polarised_and_turned && slot.role == Role::Orientation;
        // Only the first of a repeated size, so that the kernel is the same whatever count is drawn.
        const bool is_spread = variant.is_disperse && slot.role == Role::Size && slot.repeat <= 1;
        if (!is_turned && (!is_spread || ++distributions > most_distributions)) continue;
        values[s + scattering::width_offset] = std::round(draw.between(5, 25)) / (is_turned ? 1 : 100);
        const std::array points = is_costly ? std::array{3, 2} : std::array{7, 3};
        values[s + scattering::points_offset] = distributions == 1 && !is_turned ? points[0] : points[1];
        values[s + scattering::reach_offset] = 1.5;  // so that even the outer points have weight
        if (is_turned) continue;
        values[s + scattering::shape_offset] = static_cast<double>(draw.bits() % scattering::shape_names().size());
    }
    return values;
}

Trial random_trial(const CompositeModel& composite, Variant variant, SeededRandom draw) {
    Trial trial{composite, {}, draw_values(composite, variant, draw)};
    for (int tried = 1; tried < draw_limit && scattering::validate_values(composite, trial.values, {}); ++tried)
        trial.values = draw_values(composite, variant, draw);
    // One point in each step of a logarithmic scale.
    constexpr double least_q = 0.001;
    const double step = std::pow(0.3 / least_q, 1.0 / curve_points);
    for (int i = 0; i < curve_points; ++i) {
        const double q = least_q * std::pow(step, i + draw.between(0, 1));
        const double angle = draw.between(0, 2 * std::numbers::pi);
        variant.is_2d ? trial.points.add(q * std::cos(angle), q * std::sin(angle)) : trial.points.add(q);
    }
    return trial;
}

Case curve_case(const Row& label, const Trial& trial) {
    return {labelled(label, trial), [trial](const DevicePair& devices, const Row& row) {
                return std::vector{check_curve(devices, trial, row)};
            }};
}

Case sensitivity_case(const Row& label, const Trial& trial) {
    return {labelled(label, trial),
            [trial](const DevicePair& devices, const Row& row) { return check_sensitivity(devices, trial, row); }};
}

bool has_sizes(const CompositeModel& composite) {
    return std::any_of(composite.slots.begin(), composite.slots.end(),
                       [](auto& slot) { return slot.role == Role::Size; });
}

void add_random_cases(Batch& batch, const CompositeModel& composite, int sets, std::uint32_t seed) {
    const auto add = [&](const std::string& name, Variant variant, bool is_quick) {
        const SeededRandom draw(seed, fmt::format("{} {} {}", composite.name, name, variant.is_2d));
        Trial trial = random_trial(composite, variant, draw);
        for (int s = 0; name == "slopes" && s < std::ssize(composite.slots); ++s) {
            const bool is_used = ((composite.slots[s].owner < 0 && !composite.slots[s].is_magnetic) ||
                                  trial.values[s] != composite.slots[s].default_value) &&
                                 composite.slots[s].repeat <= 1;
            if (composite.slots[s].kind == scattering::ParameterSpec::Kind::Continuous && is_used &&
                trial.varied.size() < 16)
                trial.varied.push_back(s);
        }
        batch.push_back(
            curve_case({.part = "random", .model = composite.name, .name = name, .is_quick = is_quick}, trial));
    };
    for (int set = 1; set <= sets; ++set) {
        for (const bool is_2d : {false, true}) {
            add(fmt::format("set {}", set), {is_2d, false}, true);
            if (has_sizes(composite))
                add(fmt::format("set {} with dispersity", set), {is_2d, true},
                    !is_2d && stands_for_all(composite.name));
        }
    }
    if (sets == 0) return;
    add("slopes", {false, true}, composite.name == "cylinder");
    if (composite.first_model().find("theta") >= 0 || composite.find("up_frac_i") >= 0)
        add("magnetic or with a spread of angles", {true, false, true}, composite.name == "cylinder");
}

void add_sensitivity_cases(Batch& batch, const CompositeModel& composite, std::uint32_t seed) {
    const auto add = [&](const std::string& name, Variant variant, bool is_quick) {
        const SeededRandom draw(seed, fmt::format("{} sensitivity {} {}", composite.name, name, variant.is_2d));
        batch.push_back(
            sensitivity_case({.part = "sensitivity", .model = composite.name, .name = name, .is_quick = is_quick},
                             random_trial(composite, variant, draw)));
    };
    add("plain", {false, false}, true);
    if (composite.first_model().is_oriented()) add("plain", {true, false}, true);
    if (has_sizes(composite)) add("disperse", {false, true}, false);
}

}  // namespace

Batch model_cases(const std::string& model, int sets, std::uint32_t seed) {
    const CompositeModel composite = scattering::make_composite_model(model);
    Batch batch = known_cases(composite);
    add_random_cases(batch, composite, sets, seed);
    add_sensitivity_cases(batch, composite, seed);
    return batch;
}

Batch subject_cases(const StudyCurve& subject) {
    Trial plain = subject.trial;
    plain.varied.clear();
    const Row label =
        labelled({.part = "sensitivity", .model = plain.composite.name, .name = subject.name, .is_quick = true}, plain);
    Batch batch{{label, [plain](const DevicePair& devices, const Row& row) {
                     std::vector<Row> rows =
                         check_sensitivity(devices, lightened(plain, devices, subject_step_limit), row);
                     rows[0].part = "study";
                     return rows;
                 }}};
    if (subject.trial.varied.empty()) return batch;
    batch.push_back({label, [trial = subject.trial](const DevicePair& devices, const Row& row) {
                         return std::vector{check_curve(devices, lightened(trial, devices, subject_step_limit), row)};
                     }});
    batch.back().label.part = "study";
    batch.back().label.name += " slopes";
    return batch;
}

}  // namespace concord::verify
