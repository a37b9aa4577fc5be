// What an instrument makes of a 1-D curve: each of its points is a weighted integral of I(q).
//
// The curve is fitted by panels, however sparse the points, and each point is then a fixed sum of the panels' terms.
#pragma once

#include <string>

#include "core/base/control.hpp"
#include "core/device/workers.hpp"
#include "core/scattering/resolution/panels.hpp"

namespace concord::scattering {

struct RequiredAccuracy {
    double accuracy;
    /// The sampler's relative rounding error.
    double noise;
    /// How many values refinement may ask for, if all were at this q.
    std::function<double(double)> sample_limit;
};

struct Smeared {
    Columns columns;
    /// A warning, if the result is less accurate than was demanded.
    std::string shortfall;
};

constexpr const char* fringes_too_fine =
    "the resolution integral met its limit on work before converging: the fringes are too fine for it, so the curve "
    "is less accurate than usual";

class Smearing {
public:
    explicit Smearing(std::size_t points) : points_(points) {}
    Smearing(const Smearing&) = delete;
    Smearing& operator=(const Smearing&) = delete;
    virtual ~Smearing() = default;

    virtual Smeared apply(const Sampler& sampler, const RequiredAccuracy& required, device::Workers& workers,
                          const Control& control);

protected:
    /// A point's integrals of a panel's Chebyshev polynomials.
    struct Entry {
        std::size_t panel;
        Series weights;
    };
    using Row = std::vector<Entry>;

    /// The points of a Gauss rule, and their weights.
    struct Nodes {
        static constexpr int count = 20;
        explicit Nodes(Interval interval);
        std::array<double, count> x{};
        std::array<double, count> weight{};
    };

    /// Adds the nodes' sums of the polynomials of a panel that holds them.
    static void add_moments(Interval panel, const Nodes& nodes, Series& moments);
    /// Adds an entry for each panel that reaches into `range`. `weigh` gets the panel and the overlap.
    void add_entries(Row& row, Interval range, const std::function<Series(Interval, Interval)>& weigh) const;
    /// Makes a row a mean.
    static void normalise(Row& row);
    void leave_sharp(std::size_t point, double q);

    /// Ascending panels that cover every point's range, with no feature of the curve between their nodes.
    std::vector<Interval> start;

private:
    virtual Row row(std::size_t point) const = 0;

    std::size_t points_;
    std::vector<std::size_t> sharp_points_;
    std::vector<double> sharp_q_;
    /// The sparse matrix for the last panels, which a fit meets again and again.
    std::vector<Interval> panels_;
    std::vector<Row> rows_;
};

}  // namespace concord::scattering
