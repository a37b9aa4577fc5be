#include "core/scattering/mixture.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace concord::scattering {
namespace {

/// Such as "A: sphere@hardsphere × B: power_law".
std::string name_of(const CompositeModel& composite, const std::vector<int>& components) {
    std::vector<std::string> names;
    for (const int c : components) {
        const CompositeModel::Component& component = composite.components[c];
        names.push_back(component.prefix.substr(0, 1) + ": " + component.form.model->name);
        if (component.structure.model) names.back() += "@" + component.structure.model->name;
    }
    return join(names, " × ");
}

}  // namespace

Mixture::Mixture(CurveSetup setup) : setup_(std::move(setup)) {
    for (const CompositeModel::Term& term : setup_.composite.terms) {
        // A term's first component carries its scales.
        std::vector<int> scales{CompositeModel::scale};
        if (term.scale >= 0) scales.push_back(term.scale);
        for (const int c : term.components) {
            components_.emplace_back(setup_, setup_.composite.components[c], scales);
            scales.clear();
        }
    }
}

void Mixture::set(std::span<const double> values, const Control& control, Recording* recording) {
    background_ = values[CompositeModel::background];
    for (ComponentCalculator& component : components_) component.set(values, control, recording);
}

Columns Mixture::term_at(const CompositeModel::Term& term, const Places& places, const Control& control) {
    const auto component_at = [&](int c) {
        return components_[c].at(places, control.part(c, 1, static_cast<double>(components_.size())));
    };
    Columns product = component_at(term.components[0]);
    for (const int c : std::span(term.components).subspan(1)) {
        const Columns factor = component_at(c);
        for (std::size_t i = 0; i < places.q.size(); ++i) {
            for (std::size_t j = 1; j < product.size(); ++j)
                product[j][i] = product[j][i] * factor[0][i] + product[0][i] * factor[j][i];
            product[0][i] *= factor[0][i];
        }
    }
    return product;
}

Columns Mixture::at(const Places& places, const Control& control) {
    Columns sum = term_at(setup_.composite.terms[0], places, control);
    for (const CompositeModel::Term& term : std::span(setup_.composite.terms).subspan(1)) {
        const Columns next = term_at(term, places, control);
        for (std::size_t j = 0; j < sum.size(); ++j)
            std::transform(sum[j].begin(), sum[j].end(), next[j].begin(), sum[j].begin(), std::plus());
    }
    return sum;
}

void Mixture::add_background(Columns& columns) const {
    for (double& value : columns[0]) value += background_;
    for (std::size_t j = 0; j < setup_.varied.size(); ++j) {
        if (setup_.varied[j] == CompositeModel::background) std::fill(columns[1 + j].begin(), columns[1 + j].end(), 1);
    }
}

std::vector<PartialCurve> Mixture::partial_curves(std::span<const double> q, const Control& control) {
    const CompositeModel& composite = setup_.composite;
    std::vector<PartialCurve> curves;
    if (composite.terms.size() > 1) {
        for (const CompositeModel::Term& term : composite.terms)
            curves.push_back({name_of(composite, term.components), std::move(term_at(term, {q}, control)[0])});
    } else if (components_.size() > 1) {
        for (const int c : composite.terms[0].components)
            curves.push_back({name_of(composite, {c}), std::move(components_[c].at({q}, control)[0])});
    } else if (composite.components[0].structure.model) {
        auto [form, structure] = components_[0].form_and_structure(q, control);
        curves = {{"P(q)", std::move(form)}, {"S(q)", std::move(structure), false}};
    }
    return curves;
}

bool Mixture::reads_vectors() const {
    return std::any_of(components_.begin(), components_.end(),
                       [](const ComponentCalculator& component) { return component.form().plan().reads_vectors(); });
}

double Mixture::steps_at(double q) const {
    double steps = 0;
    for (const ComponentCalculator& component : components_) steps += component.form().steps_at(q);
    return steps;
}

}  // namespace concord::scattering
