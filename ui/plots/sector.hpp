// The mean of a 2-D dataset over a wedge of the detector, against |q|.
#pragma once

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

/// A wedge and the one opposite, in degrees from the qx axis towards qy.
struct Sector {
    double direction = 0;
    /// 90 takes the whole detector.
    double half_width = 15;

    bool holds(double qx, double qy) const;
};

inline Sector sector_of(const study::FigureStyle& style) {
    return style.sector ? Sector{style.sector->at(0), style.sector->at(1)} : Sector{};
}

/// A 1-D dataset and its curve. The data and the model are averaged over the same pixels; a ring with none is left out.
DatasetView sector_average(const DatasetView& image, Sector sector);

}  // namespace concord::ui
