#include "core/scattering/mixture.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace concord::scattering {
namespace {

/// Such as "A: sphere@hardsphere × B: power_law".
std::string name_of(const Recipe& recipe, const std::vector<int>& components) {
    std::vector<std::string> names;
    for (const int c : components) {
        const Recipe::Component& component = recipe.components[c];
        names.push_back(component.prefix.substr(0, 1) + ": " + component.form.model->name);
        if (component.structure.model) names.back() += "@" + component.structure.model->name;
    }
    return join(names, " × ");
}

}  // namespace

Mixture::Mixture(Job job) : job_(std::move(job)) {
    for (const Recipe::Term& term : job_.recipe.terms) {
        // A term's first component carries its scales.
        std::vector<int> scales{Recipe::scale};
        if (term.scale >= 0) scales.push_back(term.scale);
        for (const int c : term.components) {
            components_.emplace_back(job_, job_.recipe.components[c], scales);
            scales.clear();
        }
    }
}

void Mixture::set(std::span<const double> values, const Control& control, Recording* recording) {
    background_ = values[Recipe::background];
    for (ComponentCalculator& component : components_) component.set(values, control, recording);
}

Columns Mixture::term_at(const Recipe::Term& term, const Places& places, const Control& control) {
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
    Columns sum = term_at(job_.recipe.terms[0], places, control);
    for (const Recipe::Term& term : std::span(job_.recipe.terms).subspan(1)) {
        const Columns next = term_at(term, places, control);
        for (std::size_t j = 0; j < sum.size(); ++j)
            std::transform(sum[j].begin(), sum[j].end(), next[j].begin(), sum[j].begin(), std::plus());
    }
    return sum;
}

void Mixture::add_background(Columns& columns) const {
    for (double& value : columns[0]) value += background_;
    for (std::size_t j = 0; j < job_.varied.size(); ++j) {
        if (job_.varied[j] == Recipe::background) std::fill(columns[1 + j].begin(), columns[1 + j].end(), 1);
    }
}

std::vector<PartialCurve> Mixture::partial_curves(std::span<const double> q, const Control& control) {
    const Recipe& recipe = job_.recipe;
    std::vector<PartialCurve> curves;
    if (recipe.terms.size() > 1) {
        for (const Recipe::Term& term : recipe.terms)
            curves.push_back({name_of(recipe, term.components), std::move(term_at(term, {q}, control)[0])});
    } else if (components_.size() > 1) {
        for (const int c : recipe.terms[0].components)
            curves.push_back({name_of(recipe, {c}), std::move(components_[c].at({q}, control)[0])});
    } else if (recipe.components[0].structure.model) {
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
