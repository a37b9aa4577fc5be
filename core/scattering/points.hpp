// Where a curve is computed.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace concord::scattering {

struct Points {
    /// |q|, for 2-D points too.
    std::vector<double> q;
    /// Empty for 1-D points.
    std::vector<double> qx;
    std::vector<double> qy;
    /// Pinhole widths, or empty. A 2-D point has one along q and one across it, or else along x and y.
    std::vector<double> dq;
    std::vector<double> dq_across;
    bool widths_follow_axes = false;
    /// Both are empty without slit resolution.
    std::vector<double> slit_length;
    std::vector<double> slit_width;
    /// For SESANS, the spin-echo lengths in Å. `q` then has the q that each probes, which is for estimates alone.
    std::vector<double> z;
    /// For SESANS, the greatest q that the instrument accepts at each point. Empty if it accepts all.
    std::vector<double> accepted_q;

    /// The greatest of `q`, kept so that checking values need not search for it.
    double greatest_q = 0;

    bool is_2d() const { return !qx.empty(); }

    bool is_sesans() const { return !z.empty(); }
    bool is_smeared() const { return !dq.empty() || !slit_length.empty() || is_sesans(); }
    /// What a 1-D curve is drawn against.
    const std::vector<double>& abscissa() const { return is_sesans() ? z : q; }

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

/// Points without resolution, which another holds.
struct Places {
    std::span<const double> q;
    /// Empty for 1-D points.
    std::span<const double> qx;
    std::span<const double> qy;

    Places part(std::size_t first, std::size_t count) const {
        if (qx.empty()) return {q.subspan(first, count)};
        return {q.subspan(first, count), qx.subspan(first, count), qy.subspan(first, count)};
    }
};

}  // namespace concord::scattering
