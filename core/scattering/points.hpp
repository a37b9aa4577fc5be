// Where a curve is computed.
#pragma once

#include <algorithm>
#include <cmath>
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

    /// These add a point without resolution.
    void add(double magnitude) {
        q.push_back(magnitude);
        greatest_q = std::max(greatest_q, magnitude);
    }
    void add(double x, double y) {
        qx.push_back(x);
        qy.push_back(y);
        add(std::hypot(x, y));
    }
    void add_from(const Points& other, std::size_t i) {
        other.is_2d() ? add(other.qx[i], other.qy[i]) : add(other.q[i]);
    }
};

}  // namespace concord::scattering
