// Colours and axes that all plots share.
#pragma once

#include "ui/plots/custom_plot.hpp"

namespace concord::ui {

/// The data and the model are Okabe and Ito's blue and vermilion, which colour-blind readers tell apart.
struct PlotColours {
    static PlotColours on_paper();
    static PlotColours matching(const QPalette& palette);

    QColor background;
    QColor ink;
    QColor grid;
    QColor data;
    QColor model;
    QColor left_out;
    QColor error_bars;
};

/// A box with ticks on all four sides.
QCPAxisRect* add_axis_box(QCustomPlot& plot, int row, int column, const PlotColours& colours);
void style_axis(QCPAxis& axis, const PlotColours& colours);
/// Also gives the axis the ticks that suit the scale.
void set_scale(QCPAxis& axis, bool is_log);

}  // namespace concord::ui
