#include "core/scattering/models/known_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/scattering/models/model.hpp"

namespace concord::scattering {
namespace {

using language::Declaration;
using language::Token;

/// The numbers after the commas, if their names are just these.
std::optional<std::vector<double>> numbers_named(const Declaration& declaration,
                                                 const std::vector<std::string>& names) {
    if (declaration.attributes.size() != names.size()) return std::nullopt;
    std::vector<double> numbers;
    for (const auto& [name, value] : declaration.attributes) {
        if (name.text != names[numbers.size()] || value.kind != Token::Kind::Number) return std::nullopt;
        numbers.push_back(value.number);
    }
    return numbers;
}

[[noreturn]] void fail_unlike(const Declaration& declaration, std::string_view example) {
    throw InputError(declaration.keyword.place, fmt::format("expected a line like {}", example));
}

void add_value(KnownSet& set, const Declaration& declaration) {
    const std::string& keyword = declaration.keyword.text;
    const bool has_value = declaration.subject.kind == Token::Kind::Number && !declaration.value;
    const double value = declaration.subject.number;
    if (keyword == "known_intensity") {
        const auto q = numbers_named(declaration, {"q"});
        const auto vector = numbers_named(declaration, {"qx", "qy"});
        if (!has_value || !(vector || (q && q->front() >= 0)))
            fail_unlike(declaration, "'known_intensity 12.5, q 0.1' or 'known_intensity 12.5, qx 0.1, qy -0.2'");
        set.intensities.push_back({(q ? q : vector)->front(), q ? std::nullopt : std::optional(vector->back()), value});
    } else if (keyword == "known_radius") {
        const double mode = numbers_named(declaration, {"mode"}).value_or(std::vector{0.0})[0];
        if (!has_value || mode < 1 || mode > 1000 || mode != std::floor(mode))
            fail_unlike(declaration, "'known_radius 52.5, mode 1'");
        set.radii.push_back({static_cast<int>(mode), value});
    } else if (keyword == "known_within") {
        if (!has_value || !declaration.attributes.empty() || value <= 0 || value > 0.01)
            fail_unlike(declaration, "'known_within 1e-6', with at most 0.01");
        set.error = value;
    } else {
        if (!has_value || !declaration.attributes.empty()) fail_unlike(declaration, "'known_volume_ratio 1.5'");
        set.volume_ratio = value;
    }
}

}  // namespace

void declare_known(std::vector<KnownSet>& sets, const Declaration& declaration) {
    const Token& keyword = declaration.keyword;
    const std::vector<std::string> keywords{"known", "known_intensity", "known_radius", "known_volume_ratio",
                                            "known_within"};
    if (std::count(keywords.begin(), keywords.end(), keyword.text) == 0)
        throw InputError(keyword.place, unknown_name("declaration", keyword.text, keywords));
    if (keyword.text != "known") {
        if (sets.empty()) throw InputError(keyword.place, "name a set of parameters first, as in: known \"defaults\"");
        return add_value(sets.back(), declaration);
    }
    const bool has_numbers = std::all_of(declaration.attributes.begin(), declaration.attributes.end(),
                                         [](const auto& given) { return given.value.kind == Token::Kind::Number; });
    if (declaration.subject.kind != Token::Kind::Text || declaration.value || !has_numbers)
        fail_unlike(declaration, "'known \"thin\", thickness 5, radius_pd 0.1'");
    sets.push_back({declaration.subject.text, declaration.attributes});
}

void check_known_values(const Model& model, const std::string& file) {
    for (const KnownSet& set : model.known) {
        const auto is_absent = [&](const KnownSet::Radius& radius) {
            return radius.mode > std::ssize(model.radius_modes);
        };
        if (std::any_of(set.radii.begin(), set.radii.end(), is_absent) ||
            (set.volume_ratio && model.radius_modes.empty())) {
            throw InputError({file}, fmt::format("known \"{}\" needs an effective_radius that the model does not have",
                                                 excerpt(set.name)));
        }
    }
}

std::vector<std::string> missing_known_values(const Model& model) {
    std::vector<std::string> missing{"1-D", "2-D"};
    const auto radius_named = [](std::size_t mode) { return fmt::format("effective radius {}", mode); };
    for (std::size_t mode = 1; mode <= model.radius_modes.size(); ++mode) missing.push_back(radius_named(mode));
    if (!model.radius_modes.empty()) missing.emplace_back("volume ratio");
    for (const KnownSet& set : model.known) {
        for (const KnownSet::Intensity& intensity : set.intensities) std::erase(missing, intensity.qy ? "2-D" : "1-D");
        for (const KnownSet::Radius& radius : set.radii) std::erase(missing, radius_named(radius.mode));
        if (set.volume_ratio) std::erase(missing, "volume ratio");
    }
    return missing;
}

}  // namespace concord::scattering
