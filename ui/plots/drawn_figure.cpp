#include "ui/plots/drawn_figure.hpp"

namespace concord::ui {

DrawnFigure::DrawnFigure(Drawing drawing) : drawing_(std::move(drawing)) {
    setMinimumSize(240, 160);
}

void DrawnFigure::show_drawing(Drawing drawing) {
    drawing_ = std::move(drawing);
    is_drawn_ = false;
    forget_zoom();
    if (isVisible()) redraw();
}

std::unique_ptr<QCustomPlot> DrawnFigure::paper_copy() const {
    return on_paper(std::make_unique<DrawnFigure>(drawing_));
}

void DrawnFigure::showEvent(QShowEvent* event) {
    if (!is_drawn_) redraw();
    Figure::showEvent(event);
}

void DrawnFigure::fill(const PlotColours& colours) {
    if (drawing_.draw) drawing_.draw(*this, colours);
    is_drawn_ = true;
}

}  // namespace concord::ui
