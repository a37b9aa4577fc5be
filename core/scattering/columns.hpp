#pragma once

#include <functional>
#include <span>
#include <vector>

namespace concord::scattering {

/// A curve in column 0, and its slopes in the others.
using Columns = std::vector<std::vector<double>>;

/// Gives the columns at any |q|.
using Sampler = std::function<Columns(std::span<const double>)>;

}  // namespace concord::scattering
