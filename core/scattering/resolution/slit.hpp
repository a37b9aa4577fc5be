// Slit resolution: the mean of I(√((q + v)² + u²)), for u from 0 to the length and v from -width to +width.
#pragma once

#include "core/scattering/resolution/smearing.hpp"

namespace concord::scattering {

class Slit : public Smearing {
public:
    /// A point whose length and width are both 0 is not smeared.
    Slit(std::span<const double> q, std::span<const double> length, std::span<const double> width);

private:
    /// Where (q + v, u) runs. A part that lies below 0 is a rectangle of its own, mirrored.
    struct Rectangle {
        Interval along;
        double length;

        double reach() const;
        /// How much of the rectangle lies at this distance from the origin, up to a factor.
        double weight(double distance) const;
    };

    Row row(std::size_t point) const override;
    void add_rectangle(Row& entries, const Rectangle& rectangle) const;

    /// For each point.
    std::vector<std::vector<Rectangle>> rectangles_;
};

}  // namespace concord::scattering
