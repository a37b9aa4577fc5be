// Single and double precision.
#pragma once

#include <optional>
#include <string>

#include "core/kernel/ir.hpp"

namespace concord::device {

enum class Precision { Single, Double };

inline kernel::Type real_type(Precision precision) {
    return precision == Precision::Single ? kernel::Type::Float32 : kernel::Type::Float64;
}
inline std::string to_string(Precision precision) {
    return precision == Precision::Single ? "single" : "double";
}

/// Nothing for any text but "single" and "double".
inline std::optional<Precision> precision_named(std::string_view name) {
    for (const Precision precision : {Precision::Single, Precision::Double}) {
        if (name == to_string(precision)) return precision;
    }
    return std::nullopt;
}

}  // namespace concord::device
