#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/unset_vector.hpp"

namespace concord::scattering {

using Column = UnsetVector<double>;

/// A curve in column 0, and its slopes in the others.
using Columns = std::vector<Column>;

/// Gives the columns at any |q|.
using Sampler = std::function<Columns(std::span<const double>)>;

}  // namespace concord::scattering
