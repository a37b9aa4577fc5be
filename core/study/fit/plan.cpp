#include "core/study/fit/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/study/study_calculator.hpp"

namespace concord::study {
namespace {

/// A curve is flat in a width at 0, so a fit could never leave it.
constexpr double least_starting_width = 0.02;
constexpr std::size_t free_limit = 1000;

FitPlan plan_curves(const Study& study) {
    require_datasets(study);
    FitPlan plan{.has_errors = has_errors(study)};
    for (const ParameterId id : marked_free(study)) {
        const Setting& setting = study.setting(id);
        plan.parameters.push_back({id, study.datasets[id.dataset].name, study.slot(id).name, setting.value, setting.min,
                                   setting.max, study.slot(id).unit});
    }
    if (plan.parameters.empty())
        throw InputError({study.path.string()},
                         "there is no free parameter; mark one, as in radius = { value = 50, fit = true }");
    for (const Dataset& dataset : study.datasets) {
        const auto unusable = std::ranges::count_if(dataset.error, [](double error) { return error <= 0; });
        plan.points += dataset.data.size() - unusable;
        if (unusable > 0)
            plan.warnings.push_back(fmt::format("dataset '{}': the fit leaves out {} point(s) whose dI is not above 0",
                                                dataset.name, unusable));
        if (dataset.measurement && dataset.error.empty()) {
            plan.warnings.push_back(
                fmt::format("dataset '{}' has no dI, so its points count alike, chi-squared has no absolute scale, and "
                            "the errors follow from the scatter of the residuals",
                            dataset.name));
        }
    }
    if (std::ranges::none_of(study.datasets, [](const Dataset& d) { return d.measurement != nullptr; }))
        throw InputError({study.path.string()}, "no dataset has a file to fit; give one a 'file'");
    return plan;
}

FitPlan plan_network(const Study& study, FitMethod method) {
    if (const auto* mistake = std::get_if<FieldError>(&study.network->fit)) throw FieldError(*mistake);
    FitPlan plan{.network = std::get<0>(study.network->fit)};
    const NetworkFit& fit = *plan.network;
    const Place place{study.path.string()};
    for (const FreeConstant& free : fit.free)
        plan.parameters.push_back(
            {{}, "constants", free.name, free.value, free.min, free.max, free.unit, free.unit_size});
    if (fit.free.empty())
        throw InputError(place,
                         R"(there is no free parameter; mark a constant, as in gl = { value = "30*nS", fit = true })");
    if (fit.is_of_spikes()) {
        if (method != FitMethod::De)
            throw InputError(place, "spike times have no chi-squared; fit them with the method de");
        plan.points = fit.values.size() / 2;
        return plan;
    }
    plan.points = std::ranges::count_if(fit.values, [](double value) { return !std::isnan(value); });
    if (plan.points < fit.values.size())
        plan.warnings.push_back(
            fmt::format("the fit leaves out {} recorded value(s) that are NaN", fit.values.size() - plan.points));
    plan.has_errors = fit.error.has_value();
    if (!plan.has_errors)
        plan.warnings.emplace_back(
            "[fit] has no error, so chi-squared has no absolute scale, and the errors follow from the scatter of the "
            "residuals");
    return plan;
}

void check_limits(const Study& study, const FitPlan& plan, std::size_t p, FitMethod method) {
    const FittedParameter& parameter = plan.parameters[p];
    // A value at its limit may have passed through another unit.
    const double slack = study.network ? 1e-14 * std::abs(parameter.value) : 0;
    if (parameter.value + slack < parameter.min || parameter.value - slack > parameter.max) {
        const double size = parameter.unit_size;
        fail_at(study, plan, p,
                fmt::format("{} starts at {:.9g}, outside its limits, {:.9g} to {:.9g}; move the value or the limit",
                            parameter.name(), parameter.value / size, parameter.min / size, parameter.max / size));
    }
    if (method == FitMethod::De && std::isinf(parameter.max - parameter.min))
        fail_at(study, plan, p,
                fmt::format("the method de searches between limits; give {} a min and a max", parameter.name()));
}

}  // namespace

fit::Point FitPlan::column(double FittedParameter::*field) const {
    fit::Point values;
    for (const FittedParameter& parameter : parameters) values.push_back(parameter.*field);
    return values;
}

void fail_at(const Study& study, const FitPlan& plan, std::size_t parameter, const std::string& cause) {
    if (plan.network) plan.network->free[parameter].origin.fail(cause);
    const ParameterId id = plan.parameters[parameter].id;
    throw study.datasets[id.dataset].mistake_in(id.slot, cause);
}

FitPlan plan_fit(const Study& study, const FitOptions& options) {
    FitPlan plan = study.network ? plan_network(study, options.method) : plan_curves(study);
    const Place place{study.path.string()};
    const std::size_t free = plan.parameters.size();
    if (free > free_limit)
        throw InputError(place, fmt::format("{} free parameters are too many; the limit is {}", free, free_limit));
    if (plan.points <= free) {
        throw InputError(place, fmt::format("{} usable points are too few for {} free parameters; {} or fix some",
                                            plan.points, free, study.network ? "give more data" : "widen q_range"));
    }
    for (std::size_t p = 0; p < free; ++p) {
        check_limits(study, plan, p, options.method);
        FittedParameter& parameter = plan.parameters[p];
        const double start = options.start.size() == free ? options.start[p] : parameter.value;
        parameter.value = std::clamp(start, parameter.min, parameter.max);
        const int owner = study.network ? -1 : study.slot(parameter.id).owner;
        const bool is_width = owner >= 0 && parameter.id.slot == owner + scattering::width_offset;
        const bool is_of_size = is_width && study.slot({parameter.id.dataset, owner}).role == scattering::Role::Size;
        plan.least_widths.push_back(is_width ? (is_of_size ? 1e-4 : 1e-2) : 0);
        if (is_of_size && parameter.value == 0) parameter.value = std::min(least_starting_width, parameter.max / 2);
    }
    return plan;
}

}  // namespace concord::study
