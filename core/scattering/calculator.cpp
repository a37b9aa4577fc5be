// I = scale · φ/⟨V⟩ · ⟨F²⟩ S + background. With the β correction ⟨F²⟩ S becomes ⟨F²⟩ + ⟨F⟩² (S - 1). V is the volume of
// the material. S sees the volume fraction φ of whole particles, and φ is a factor only if S brings it.
#include "core/scattering/calculator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/stopwatch.hpp"
#include "core/kernel/passes.hpp"
#include "core/scattering/interpolation.hpp"

namespace concord::scattering {
namespace {

/// Of q times a size. Past this, rounding to single precision moves a fringe by about 1%.
constexpr double single_phase_limit = 1e5;
/// Evaluations of the model that refining the resolution may spend.
constexpr double resolution_step_limit = 2e10;
/// An amplitude is in 1e-6 Å, so its square over a volume is in 1e-4/cm.
constexpr double amplitude_unit = 1e-4;
/// Interpolation pays from this many points, each with at least this many sizes or an orientation average.
constexpr std::size_t interpolation_points = 4000;
constexpr double interpolation_steps = 4;
constexpr std::size_t chunk_points = 1 << 13;

Moments load_values(Evaluator& evaluator, const Recipe& recipe, const Recipe::Part& part,
                    std::span<const double> values, const Control& control, Recording* recording) {
    std::vector<double> parameters;
    parameters.reserve(part.slots.size());
    for (const int slot : part.slots) parameters.push_back(values[slot]);
    std::vector<std::vector<DistributionPoint>> distributions;
    for (const int p : evaluator.plan().disperse)
        distributions.push_back(distribution_of(recipe, values, part.slots[p]));
    return evaluator.set(parameters, distributions, control, recording);
}

/// The column of a part's results that holds the slope by a slot, or 0.
int column_of(const KernelPlan& plan, const Recipe::Part& part, int slot) {
    for (std::size_t d = 0; d < plan.directions.size(); ++d) {
        const Direction direction = plan.directions[d];
        if (part.slots[direction.parameter] + (direction.is_width ? width_offset : 0) == slot)
            return static_cast<int>(d) + 1;
    }
    return 0;
}

}  // namespace

/// The parts of I and of its slopes that do not depend on q.
struct Calculator::Mixing {
    struct Slope {
        double factor = 0;
        double background = 0;
        int form_column = 0;
        /// The slope of S is these columns of the structure factor, each times a number.
        std::vector<std::pair<int, double>> structure_terms;
    };
    double factor = 0;
    double background = 0;
    double volume = 1;
    double diameter = 0;
    std::vector<Slope> slopes;
    std::optional<Derived> derived;
    /// The form's column of the mean amplitude, or 0 without the β correction.
    int amplitude = 0;

    /// From point `i` of the two models to `row` of the curve.
    void apply(const Columns& form, const Columns& structure, std::size_t i, Columns& columns, std::size_t row) const;
};

Calculator::Calculator(device::Device& device, device::Precision precision, const Recipe& recipe, const Points& points,
                       std::vector<int> varied, double accuracy)
    : device_(device),
      precision_(precision),
      recipe_(recipe),
      points_(points),
      varied_(std::move(varied)),
      accuracy_(accuracy) {
    if (std::ssize(varied_) > kernel::direction_limit - 2) {
        throw InputError(
            fmt::format("at most {} parameters of one dataset can vary in a fit", kernel::direction_limit - 2));
    }
}

bool Calculator::is_varied(int slot) const {
    return std::find(varied_.begin(), varied_.end(), slot) != varied_.end();
}

KernelPlan Calculator::plan_for(const Recipe::Part& part, std::span<const double> values) const {
    KernelPlan plan{part.model.get(), device::real_type(precision_), points_.is_2d() && part.model->is_oriented()};
    const bool is_form = &part == &recipe_.form;
    if (is_form) {
        plan.wants_amplitude = is_on(recipe_.structure_mode, values);
        plan.radius_mode = recipe_.radius_mode < 0 ? 0 : static_cast<int>(values[recipe_.radius_mode]);
    }
    for (int p = 0; p < std::ssize(part.slots); ++p) {
        const int slot = part.slots[p];
        const Parameter& parameter = part.model->parameters[p];
        const bool comes_from_form =
            !is_form && (parameter.name == "volfraction" ||
                         (parameter.name == "radius_effective" && is_on(recipe_.radius_mode, values)));
        const bool width_varies = parameter.role == Role::Size && !comes_from_form && is_varied(slot + width_offset);
        if (width_varies || (!comes_from_form && has_width(recipe_, values, slot))) plan.disperse.push_back(p);
        if (is_varied(slot) || (comes_from_form && !varied_.empty())) plan.directions.push_back({p, false});
        if (width_varies) plan.directions.push_back({p, true});
    }
    return plan;
}

void Calculator::prepare(std::unique_ptr<Evaluator>& evaluator, const KernelPlan& plan) {
    if (evaluator && evaluator->plan() == plan) return;
    const Stopwatch watch;
    evaluator = std::make_unique<Evaluator>(device_, precision_, plan, accuracy_);
    compile_seconds_ += watch.seconds();
}

Calculator::Mixing Calculator::set_up(std::span<const double> values, const Control& control, Recording* recording) {
    prepare(form_, plan_for(recipe_.form, values));
    Moments moments = load_values(*form_, recipe_, recipe_.form, values, control, recording);
    // Particles of no size scatter nothing: any divisor will do.
    if (moments.material_volume[0] == 0) moments.material_volume[0] = 1;
    const double material = moments.material_volume[0];
    const double ratio = moments.volume[0] / material;
    Mixing mixing{.background = values[Recipe::background],
                  .volume = material,
                  .diameter = moments.diameter,
                  .amplitude = form_->plan().wants_amplitude ? form_->plan().columns() : 0};
    if (recipe_.radius_mode >= 0) mixing.derived = Derived{moments.effective_radius[0], ratio};

    const Recipe::Part& structure = recipe_.structure;
    const bool derives_radius = is_on(recipe_.radius_mode, values);
    const int radius_slot = structure.model ? structure.slots[structure.model->find("radius_effective")] : -1;
    const int fraction_slot = structure.model ? structure.slots[structure.model->find("volfraction")] : -1;
    if (structure.model) {
        std::vector<double> seen(values.begin(), values.end());
        if (derives_radius) seen[radius_slot] = moments.effective_radius[0];
        seen[fraction_slot] *= ratio;
        prepare(structure_, plan_for(structure, values));
        load_values(*structure_, recipe_, structure, seen, control, recording);
        mixing.derived = Derived{seen[radius_slot], ratio};
    }

    const bool fraction_scales = structure.model && recipe_.form.model->find("volfraction") < 0;
    const double unit = (recipe_.form.model->has_amplitude ? amplitude_unit : 1) / material;
    const double fraction = fraction_scales ? values[fraction_slot] : 1;
    mixing.factor = values[Recipe::scale] * fraction * unit;
    for (const int slot : varied_) {
        Mixing::Slope slope{.background = slot == Recipe::background ? 1.0 : 0.0,
                            .form_column = column_of(form_->plan(), recipe_.form, slot)};
        const auto slope_of = [&](const std::vector<double>& moment) {
            return slope.form_column == 0 ? 0 : moment[slope.form_column];
        };
        slope.factor = -mixing.factor * slope_of(moments.material_volume) / material;
        if (slot == Recipe::scale) slope.factor += fraction * unit;
        if (slot == fraction_slot && fraction_scales) slope.factor += values[Recipe::scale] * unit;
        if (structure.model) {
            const auto add_term = [&](int by, double number) {
                const int column = column_of(structure_->plan(), structure, by);
                if (column != 0 && number != 0) slope.structure_terms.emplace_back(column, number);
            };
            const double ratio_slope =
                (slope_of(moments.volume) - ratio * slope_of(moments.material_volume)) / material;
            add_term(fraction_slot, values[fraction_slot] * ratio_slope + (slot == fraction_slot ? ratio : 0));
            if (derives_radius) add_term(radius_slot, slope_of(moments.effective_radius));
            if (slot != fraction_slot && !(slot == radius_slot && derives_radius)) add_term(slot, 1);
        }
        mixing.slopes.push_back(std::move(slope));
    }
    return mixing;
}

// A chunk at a time, so that all but the result stays in the processor's cache. On a GPU a chunk fills the card.
Columns Calculator::unsmeared(const Mixing& mixing, std::span<const double> q, const Control& control) {
    Columns columns(1 + mixing.slopes.size());
    for (Column& column : columns) column.resize(q.size());
    const std::size_t chunk_size = std::max(chunk_points, device_.resident_items());
    for (std::size_t first = 0; first < q.size(); first += chunk_size) {
        const std::size_t count = std::min(chunk_size, q.size() - first);
        const auto chunk = [&](std::span<const double> all) { return all.subspan(first, count); };
        const Control part =
            control.part(static_cast<double>(first), static_cast<double>(count), static_cast<double>(q.size()));
        const Columns form = form_->plan().is_oriented ? form_->curve(chunk(points_.qx), chunk(points_.qy), part)
                                                       : form_->curve(chunk(q), {}, part);
        const Columns structure = structure_ ? structure_->curve(chunk(q), {}, {control.stop}) : Columns{};
        device_.workers().for_ranges(count, chunk_points / 8, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) mixing.apply(form, structure, i, columns, first + i);
        });
    }
    return columns;
}

void Calculator::Mixing::apply(const Columns& form, const Columns& structure, std::size_t i, Columns& columns,
                               std::size_t row) const {
    const double s = !structure.empty() ? structure[0][i] : 1;
    const double mean = amplitude != 0 ? form[amplitude][i] : 0;
    const double coherent = amplitude != 0 ? mean * mean : form[0][i];  // the part of ⟨F²⟩ that S acts on
    const double shape = amplitude != 0 ? form[0][i] + coherent * (s - 1) : form[0][i] * s;
    columns[0][row] = factor * shape + background;
    for (std::size_t j = 0; j < slopes.size(); ++j) {
        const Mixing::Slope& slope = slopes[j];
        double shape_slope = 0;
        if (const int c = slope.form_column; c != 0) {
            shape_slope = amplitude != 0 ? form[c][i] + 2 * mean * form[amplitude + c][i] * (s - 1) : form[c][i] * s;
        }
        for (const auto& [column, number] : slope.structure_terms)
            shape_slope += coherent * number * structure[column][i];
        columns[1 + j][row] = slope.factor * shape + factor * shape_slope + slope.background;
    }
}

double Calculator::steps(std::span<const double> values, const Control& control) {
    set_up(values, control, nullptr);
    double total = 0;
    for (const double q : points_.q) total += form_->steps_at(q);
    return total;
}

Curve Calculator::evaluate(std::span<const double> values, const Control& control, Recording* recording) {
    const Mixing mixing = set_up(values, control, recording);
    const Sampler sampler = [&](std::span<const double> q) { return unsmeared(mixing, q, control); };
    const bool is_single = precision_ == device::Precision::Single;
    const KernelPlan& plan = form_->plan();
    const bool is_costly = plan.averages_orientation() || form_->size_steps() >= interpolation_steps;

    Curve curve{.derived = mixing.derived, .volume = mixing.volume, .diameter = mixing.diameter};
    if (!points_.dq.empty()) {
        if (!pinhole_) pinhole_.emplace(points_.q, points_.dq);
        const Pinhole::Demand demand{std::max(accuracy_, 1e-5), is_single ? 1e-3 : accuracy_ / 10,
                                     resolution_step_limit / form_->steps_at(points_.greatest_q)};
        Pinhole::Smeared smeared = pinhole_->apply(sampler, demand, device_.workers(), control);
        curve.columns = std::move(smeared.columns);
        if (!smeared.converged) {
            curve.warnings.emplace_back(
                "the resolution integral met its limit on work before converging: the fringes are too fine for it, so "
                "the curve is less accurate than usual");
        }
    } else if (!plan.is_oriented && is_costly && points_.q.size() >= interpolation_points) {
        curve.columns = interpolate(points_.q, sampler, is_single ? 1e-5 : accuracy_ * 1e-3, device_.workers());
    } else {
        curve.columns = sampler(points_.q);
    }
    if (form_->unconverged_from() < unlimited) {
        curve.warnings.push_back(
            fmt::format("the orientation average met its limit on work before converging, from q = {:.3g}: the "
                        "particle is too large for these q, so the curve is less accurate there",
                        form_->unconverged_from()));
    }
    for (int slot = 0; is_single && slot < std::ssize(values); ++slot) {
        if (phase_of(recipe_, values, slot, points_) > single_phase_limit) {
            curve.warnings.push_back(
                fmt::format("{} is too large for single precision at these q; use double", recipe_.slots[slot].name));
        }
    }
    return curve;
}

}  // namespace concord::scattering
