#include "ui/plots/drawn_figure.hpp"

namespace concord::ui {

DrawnFigure::DrawnFigure(Drawing drawing, bool is_on_paper) : drawing_(std::move(drawing)), is_on_paper_(is_on_paper) {
    setAutoAddPlottableToLegend(false);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    setMinimumSize(240, 160);
    connect(this, &QCustomPlot::mouseDoubleClick, this, &DrawnFigure::redraw, Qt::QueuedConnection);
    if (is_on_paper) redraw();
}

void DrawnFigure::show_drawing(Drawing drawing) {
    drawing_ = std::move(drawing);
    is_drawn_ = false;
    if (isVisible()) redraw();
}

std::unique_ptr<QCustomPlot> DrawnFigure::paper_copy() const {
    auto copy = std::make_unique<DrawnFigure>(drawing_, true);
    if (!is_drawn_) return copy;
    const QList<QCPAxisRect*> own = axisRects();
    const QList<QCPAxisRect*> copied = copy->axisRects();
    for (qsizetype k = 0; k < std::min(own.size(), copied.size()); ++k) {
        for (const QCPAxis::AxisType side : {QCPAxis::atBottom, QCPAxis::atLeft})
            copied[k]->axis(side)->setRange(own[k]->axis(side)->range());
    }
    return copy;
}

void DrawnFigure::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && is_drawn_) redraw();
    QCustomPlot::changeEvent(event);
}

void DrawnFigure::showEvent(QShowEvent* event) {
    if (!is_drawn_) redraw();
    QCustomPlot::showEvent(event);
}

void DrawnFigure::redraw() {
    const PlotColours colours = is_on_paper_ ? PlotColours::on_paper() : PlotColours::matching(palette());
    clear_plot(*this, colours);
    if (drawing_.draw) drawing_.draw(*this, colours);
    if (drawing_.diverges) add_divergence_warning(*this, is_on_paper_);
    is_drawn_ = true;
    replot(rpQueuedReplot);
}

}  // namespace concord::ui
