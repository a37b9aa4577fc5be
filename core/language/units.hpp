// Physical dimensions, and the names that Brian 2 gives to units.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace concord::language {

struct Dimension {
    /// Of metre, kilogram, second, ampere, kelvin, mole and candela.
    std::array<double, 7> powers{};

    Dimension operator*(const Dimension& other) const;
    Dimension operator/(const Dimension& other) const { return *this * other.raised_to(-1); }
    Dimension raised_to(double power) const;
    bool operator==(const Dimension& other) const;
};

inline constexpr Dimension dimensionless{};
inline constexpr Dimension time_dimension{{0, 0, 1}};
inline constexpr Dimension rate_dimension{{0, 0, -1}};

struct Quantity {
    /// In SI units.
    double value;
    Dimension dimension;
};

std::optional<Quantity> find_unit(std::string_view name);

/// The ones worth suggesting: each name without a prefix, and the short forms such as mV.
std::vector<std::string> common_unit_names();

/// As it would be typed, such as "volt", "amp/metre**2" or "1".
std::string to_string(const Dimension& dimension);

/// Such as "V"; the same as `to_string` where there is no one symbol, and empty for a plain number.
std::string symbol_of(const Dimension& dimension);

}  // namespace concord::language
