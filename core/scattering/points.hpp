// Where a curve is computed.
#pragma once

#include <vector>

namespace concord::scattering {

struct Points {
    /// |q|, for 2-D points too.
    std::vector<double> q;
    /// Empty for 1-D points.
    std::vector<double> qx;
    std::vector<double> qy;
    /// Pinhole widths of 1-D points, or empty.
    std::vector<double> dq;

    /// The greatest of `q`, kept so that checking values need not search for it.
    double greatest_q = 0;

    bool is_2d() const { return !qx.empty(); }
};

}  // namespace concord::scattering
