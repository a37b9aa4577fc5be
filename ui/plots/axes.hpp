// The ways to plot a 1-D curve.
#pragma once

#include <QString>
#include <vector>

#include "core/study/document/figure_style.hpp"

namespace concord::ui {

struct Axes {
    QString name;
    QString x_label;
    QString y_label;
    bool is_log_x;
    bool is_log_y;
    /// x is q to this power.
    int x_power;
    /// y is I times q to this power.
    int y_power;
};

/// In the order of `study::axes_names`.
std::vector<Axes> all_axes(const std::string& intensity_unit = {});
int axes_index(const study::FigureStyle& style);
/// The only ones that suit SESANS, whose values are negative.
Axes sesans_axes();

}  // namespace concord::ui
