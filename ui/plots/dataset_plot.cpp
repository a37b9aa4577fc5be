#include "ui/plots/dataset_plot.hpp"

namespace concord::ui {

DatasetPlot::DatasetPlot() {
    setAccessibleName(tr("Plot of the data, the model and the residuals"));
    setMinimumSize(200, 180);
    redraw();
}

void DatasetPlot::show_dataset(const DatasetView& view) {
    if (view.dataset == view_.dataset && view.result == view_.result && view.diverges == view_.diverges &&
        view.band == view_.band)
        return;
    const bool is_same_data = view.dataset && view_.dataset && view.dataset->name == view_.dataset->name &&
                              view.dataset->measurement == view_.dataset->measurement &&
                              view.dataset->points.is_2d() == view_.dataset->points.is_2d() &&
                              view.dataset->points.is_sesans() == view_.dataset->points.is_sesans();
    if (!is_same_data) forget_zoom();
    view_ = view;
    redraw();
}

Axes DatasetPlot::axes() const {
    if (view_.dataset && view_.dataset->points.is_sesans()) return sesans_axes();
    return all_axes(view_.dataset ? study::intensity_unit(*view_.dataset) : "").at(axes_index(own_style()));
}

DatasetView DatasetPlot::shown() const {
    const study::FigureStyle style = own_style();
    DatasetView view =
        style.is_sector_alone && view_.dataset->points.is_2d() ? sector_average(view_, sector_of(style)) : view_;
    if (!style.shows_parts && view.result && !view.result->parts.empty())
        view.result = std::make_shared<study::DatasetResult>(study::DatasetResult{view.result->intensity});
    return view;
}

std::string DatasetPlot::csv() const {
    const DatasetView view = shown();
    study::CsvExtras extras{true, view.diverges};
    if (!view.dataset->points.is_2d())
        std::tie(extras.x_power, extras.y_power) = std::pair{axes().x_power, axes().y_power};
    return study::curve_csv(*view.dataset, *view.result, extras, view.band.get());
}

std::unique_ptr<QCustomPlot> DatasetPlot::paper_copy() const {
    auto copy = std::make_unique<DatasetPlot>();
    copy->view_ = view_;
    return on_paper(std::move(copy));
}

void DatasetPlot::fill(const PlotColours& colours) {
    if (!view_.dataset) return;
    const DatasetView view = shown();
    if (view.dataset->points.is_2d()) return draw_image(*this, view, axes(), sector_of(own_style()), colours);
    draw_curve(*this, view, axes(), colours);
}

void DatasetPlot::paintEvent(QPaintEvent* event) {
    Figure::paintEvent(event);
    QPainter painter(this);
    handles().paint(painter, colours());
}

void DatasetPlot::mousePressEvent(QMouseEvent* event) {
    dragged_end_ = event->button() == Qt::LeftButton ? handles().end_at(event->position()) : std::nullopt;
    if (dragged_end_) return range_grabbed();
    Figure::mousePressEvent(event);
}

void DatasetPlot::mouseMoveEvent(QMouseEvent* event) {
    if (dragged_end_) {
        updateLayout();  // the last move may have made new axes, which are not yet painted
        if (handles().exist())
            Q_EMIT range_dragged(*dragged_end_, handles().limit_at(*dragged_end_, event->position().x()));
        return leaveEvent(event);
    }
    setCursor(handles().end_at(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
    Figure::mouseMoveEvent(event);
}

void DatasetPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(dragged_end_, std::nullopt)) Figure::mouseReleaseEvent(event);
}

}  // namespace concord::ui
