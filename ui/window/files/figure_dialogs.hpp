// Questions about a plot. Each gives nothing if the user cancels.
#pragma once

#include "core/study/document/figure_style.hpp"
#include "ui/plots/plot_export.hpp"

class QWidget;

namespace concord::ui {

std::optional<FigureSize> ask_figure_size(FigureSize size, bool has_pixels, QWidget* parent);
std::optional<study::FigureStyle> ask_figure_style(const Figure& figure, study::FigureStyle style, QWidget* parent);

}  // namespace concord::ui
