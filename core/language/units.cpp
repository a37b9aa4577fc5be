#include "core/language/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace concord::language {
namespace {

struct NamedUnit {
    std::string_view name;
    std::string_view symbol;
    Dimension dimension;
    double scale = 1;
};

/// The seven base units first, in the order of Dimension::powers. Of two with one dimension, messages use the first.
// clang-format off
constexpr auto named_units = std::to_array<NamedUnit>({
    {"metre", "m", {{1}}}, {"kilogram", "kg", {{0, 1}}}, {"second", "s", {{0, 0, 1}}}, {"amp", "A", {{0, 0, 0, 1}}},
    {"kelvin", "K", {{0, 0, 0, 0, 1}}}, {"mole", "mol", {{0, 0, 0, 0, 0, 1}}}, {"candle", "cd", {{0, 0, 0, 0, 0, 0, 1}}},
    {"volt", "V", {{2, 1, -3, -1}}}, {"siemens", "S", {{-2, -1, 3, 2}}}, {"farad", "F", {{-2, -1, 4, 2}}},
    {"ohm", "Ω", {{2, 1, -3, -2}}}, {"hertz", "Hz", {{0, 0, -1}}}, {"coulomb", "C", {{0, 0, 1, 1}}},
    {"newton", "N", {{1, 1, -2}}}, {"pascal", "Pa", {{-1, 1, -2}}}, {"joule", "J", {{2, 1, -2}}},
    {"watt", "W", {{2, 1, -3}}}, {"henry", "H", {{2, 1, -2, -2}}}, {"weber", "Wb", {{2, 1, -2, -1}}},
    {"tesla", "T", {{0, 1, -2, -1}}}, {"mmolar", "mM", {{-3, 0, 0, 0, 0, 1}}},
    {"molar", "", {{-3, 0, 0, 0, 0, 1}}, 1e3}, {"litre", "", {{3}}, 1e-3}, {"liter", "", {{3}}, 1e-3},
    {"gram", "", {{0, 1}}, 1e-3}, {"gramme", "", {{0, 1}}, 1e-3}, {"meter", "", {{1}}}, {"ampere", "", {{0, 0, 0, 1}}},
    {"mol", "", {{0, 0, 0, 0, 0, 1}}}, {"radian", "", {}}, {"steradian", "", {}},
});

constexpr auto prefixes = std::to_array<std::pair<std::string_view, double>>({
    {"", 1}, {"f", 1e-15}, {"p", 1e-12}, {"n", 1e-9}, {"u", 1e-6}, {"m", 1e-3}, {"c", 1e-2}, {"k", 1e3}, {"M", 1e6},
    {"G", 1e9}, {"T", 1e12},
});

constexpr auto short_forms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"mV", "mvolt"}, {"mA", "mamp"}, {"uA", "uamp"}, {"nA", "namp"}, {"pA", "pamp"}, {"uF", "ufarad"}, {"nF", "nfarad"},
    {"pF", "pfarad"}, {"mS", "msiemens"}, {"uS", "usiemens"}, {"nS", "nsiemens"}, {"ms", "msecond"}, {"us", "usecond"},
    {"Hz", "hertz"}, {"kHz", "khertz"}, {"MHz", "Mhertz"}, {"cm", "cmetre"}, {"cm2", "cmetre2"}, {"cm3", "cmetre3"},
    {"mm", "mmetre"}, {"mm2", "mmetre2"}, {"mm3", "mmetre3"}, {"um", "umetre"}, {"um2", "umetre2"}, {"um3", "umetre3"},
    {"mM", "mmolar"}, {"uM", "umolar"}, {"nM", "nmolar"},
});
// clang-format on

const NamedUnit* unit_with(const Dimension& dimension) {
    const auto* found = std::find_if(named_units.begin(), named_units.end(), [&](const NamedUnit& unit) {
        return !unit.symbol.empty() && unit.dimension == dimension;
    });
    return found == named_units.end() ? nullptr : found;
}

std::string power_of(std::string_view name, double power) {
    return power == 1 ? std::string(name) : fmt::format("{}**{:g}", name, power);
}

}  // namespace

Dimension Dimension::operator*(const Dimension& other) const {
    Dimension product = *this;
    for (std::size_t i = 0; i < powers.size(); ++i) product.powers[i] += other.powers[i];
    return product;
}

Dimension Dimension::raised_to(double power) const {
    Dimension raised = *this;
    for (double& each : raised.powers) each *= power;
    return raised;
}

bool Dimension::operator==(const Dimension& other) const {
    return std::equal(powers.begin(), powers.end(), other.powers.begin(),
                      [](double a, double b) { return std::abs(a - b) < 1e-9; });
}

std::optional<Quantity> find_unit(std::string_view name) {
    for (const auto& [brief, full] : short_forms) {
        if (name == brief) name = full;
    }
    const int power = name.ends_with('2') || name.ends_with('3') ? name.back() - '0' : 1;
    if (power > 1) name.remove_suffix(1);
    for (const auto& [prefix, factor] : prefixes) {
        if (!name.starts_with(prefix)) continue;
        for (const NamedUnit& unit : named_units) {
            if (name.substr(prefix.size()) == unit.name)
                return Quantity{std::pow(factor * unit.scale, power), unit.dimension.raised_to(power)};
        }
    }
    return std::nullopt;
}

std::vector<std::string> common_unit_names() {
    std::vector<std::string> names;
    names.reserve(short_forms.size() + named_units.size());
    for (const auto& form : short_forms) names.emplace_back(form.first);
    for (const NamedUnit& unit : named_units) names.emplace_back(unit.name);
    return names;
}

std::string to_string(const Dimension& dimension) {
    if (dimension == dimensionless) return "1";
    if (const NamedUnit* unit = unit_with(dimension)) return std::string(unit->name);
    for (const double power : {1.0, 2.0, 0.5}) {
        for (const NamedUnit& base : {named_units[2], named_units[0]}) {
            if (const NamedUnit* unit = unit_with(dimension * base.dimension.raised_to(power)))
                return fmt::format("{}/{}", unit->name, power_of(base.name, power));
        }
    }
    for (const NamedUnit& unit : named_units) {
        for (const double power : {2.0, -1.0}) {
            if (unit.dimension.raised_to(power) == dimension) return power_of(unit.name, power);
        }
    }
    std::vector<std::string> factors;
    for (std::size_t i = 0; i < dimension.powers.size(); ++i) {
        if (std::abs(dimension.powers[i]) > 1e-9) factors.push_back(power_of(named_units[i].name, dimension.powers[i]));
    }
    return join(factors, "*");
}

std::string symbol_of(const Dimension& dimension) {
    if (dimension == dimensionless) return {};
    const NamedUnit* unit = unit_with(dimension);
    return unit == nullptr ? to_string(dimension) : std::string(unit->symbol);
}

}  // namespace concord::language
