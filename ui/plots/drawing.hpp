// Fills an empty plot with a dataset.
#pragma once

#include "ui/plots/axes.hpp"
#include "ui/plots/plot_style.hpp"
#include "ui/workspace/workspace.hpp"

namespace concord::ui {

/// Data with error bars, the model's curve, and residuals below.
void draw_curve(QCustomPlot& plot, const DatasetView& view, const Axes& axes, const PlotColours& colours);

/// Colour maps of 2-D data and model, side by side.
void draw_image(QCustomPlot& plot, const DatasetView& view, bool is_log, const PlotColours& colours);

}  // namespace concord::ui
