// The ways to plot a 1-D curve.
#pragma once

#include <QString>
#include <vector>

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

/// The first is log-log.
std::vector<Axes> all_axes();
/// The only ones that suit SESANS, whose values are negative.
Axes sesans_axes();

}  // namespace concord::ui
