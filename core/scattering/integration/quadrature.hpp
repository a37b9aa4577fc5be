// The nodes of orientation averages.
//
// Over directions, the intensity of a particle of diameter D holds spherical harmonics only up to degree qD and a tail
// of width (qD)^⅓. A rule that is exact to that degree has converged, so the order follows from qD without trials.
#pragma once

#include <map>

#include "core/device/buffer.hpp"
#include "core/device/workers.hpp"

#include "core/scattering/models/model.hpp"

namespace concord::scattering {

/// Consecutive entries of a table.
struct Span {
    int begin = 0;
    int count = 1;
    bool operator==(const Span&) const = default;
};

/// What sets the order of an average.
struct ParticleExtent {
    double diameter = 0;
    /// Across the c axis.
    double cross_diameter = 0;
    /// Points to add on a quarter turn about c, for an amplitude that is less smooth than a true body's.
    double extra_azimuths = 0;
};

class Quadrature {
public:
    /// A node is three reals: cosine, sine and weight.
    static constexpr int node_size = 3;

    Quadrature(kernel::Type real, Symmetry symmetry, double accuracy);

    struct Rule {
        Span polar;
        Span azimuth;
        /// False when the limit on the work held the order down.
        bool converged = true;
    };
    /// A rule for each q.
    std::vector<Rule> rules(std::span<const double> q, const ParticleExtent& extent, device::Workers& workers);

    /// A rule's counts alone.
    Rule orders_for(double q, const ParticleExtent& extent) const;

    /// The nodes of every rule so far.
    device::Buffer& nodes() { return nodes_; }

private:
    double order_for(double phase) const;

    /// A rule that has its place among the nodes, but no values yet.
    struct NewRule {
        Span span;
        bool is_polar;
    };
    void fill(NewRule rule, device::Buffer::Reals nodes) const;

    Symmetry symmetry_;
    double tail_widths_;
    device::Buffer nodes_;
    std::map<int, Span> polar_rules_;
    std::map<int, Span> azimuth_rules_;
};

}  // namespace concord::scattering
