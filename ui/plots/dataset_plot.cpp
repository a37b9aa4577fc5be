#include "ui/plots/dataset_plot.hpp"

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

DatasetPlot::DatasetPlot(QWidget* parent) : Figure(parent) {
    setAccessibleName(tr("Plot of the data, the model and the residuals"));
    setAutoAddPlottableToLegend(false);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    setMinimumSize(320, 260);
    connect(this, &QCustomPlot::mouseWheel, this, [this] { is_zoomed_ = true; });
    connect(this, &QCustomPlot::mouseDoubleClick, this, &DatasetPlot::show_all, Qt::QueuedConnection);
    connect(this, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        is_zoomed_ = is_zoomed_ || event->buttons().testFlag(Qt::LeftButton);
        point_at(event->position());
    });
    rebuild({});
}

void DatasetPlot::show_dataset(const DatasetView& view) {
    if (view.dataset == view_.dataset && view.result == view_.result && view.diverges == view_.diverges &&
        view.band == view_.band)
        return;
    const bool is_same_data = view.dataset && view_.dataset && view.dataset->name == view_.dataset->name &&
                              view.dataset->measurement == view_.dataset->measurement &&
                              view.dataset->points.is_2d() == view_.dataset->points.is_2d() &&
                              view.dataset->points.is_sesans() == view_.dataset->points.is_sesans();
    is_zoomed_ = is_zoomed_ && is_same_data;
    view_ = view;
    rebuild(zoom());
}

void DatasetPlot::set_axes(const Axes& axes) {
    axes_ = axes;
    show_all();
}

void DatasetPlot::set_sector(Sector sector, bool is_alone) {
    sector_ = sector;
    is_zoomed_ = is_zoomed_ && is_sector_alone_ == is_alone;
    is_sector_alone_ = is_alone;
    rebuild(zoom());
}

std::string DatasetPlot::csv() const {
    const DatasetView shown =
        is_sector_alone_ && view_.dataset->points.is_2d() ? sector_average(view_, sector_) : view_;
    return study::curve_csv(*shown.dataset, *shown.result, {true, view_.diverges}, shown.band.get());
}

void DatasetPlot::show_all() {
    is_zoomed_ = false;
    rebuild({});
}

std::unique_ptr<QCustomPlot> DatasetPlot::paper_copy() const {
    auto copy = std::make_unique<DatasetPlot>();
    copy->view_ = view_;
    copy->axes_ = axes_;
    copy->sector_ = sector_;
    copy->is_sector_alone_ = is_sector_alone_;
    copy->is_on_paper_ = true;
    copy->rebuild(zoom());
    return copy;
}

void DatasetPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) rebuild(zoom());
    QCustomPlot::changeEvent(event);
}

std::optional<DatasetPlot::Zoom> DatasetPlot::zoom() const {
    if (!is_zoomed_ || mPlottables.empty()) return std::nullopt;
    return Zoom{mPlottables.front()->keyAxis()->range(), mPlottables.front()->valueAxis()->range()};
}

void DatasetPlot::rebuild(const std::optional<Zoom>& zoom) {
    const PlotColours colours = is_on_paper_ ? PlotColours::on_paper() : PlotColours::matching(palette());
    clear_plot(*this, colours);
    const bool is_image = view_.dataset && view_.dataset->points.is_2d();
    if (is_image && is_sector_alone_) {
        draw_curve(*this, sector_average(view_, sector_), axes_, colours);
    } else if (is_image) {
        draw_image(*this, view_, axes_, sector_, colours);
    } else if (view_.dataset) {
        draw_curve(*this, view_, view_.dataset->points.is_sesans() ? sesans_axes() : axes_, colours);
    }
    if (view_.diverges) add_divergence_warning(*this, is_on_paper_);
    if (zoom && plottableCount() > 0) {
        plottable(0)->keyAxis()->setRange(zoom->x);
        plottable(0)->valueAxis()->setRange(zoom->y);
    }
    replot(rpQueuedReplot);
}

void DatasetPlot::point_at(const QPointF& position) {
    const QCPAxisRect* box = axisRectAt(position);
    if (box == nullptr || !box->rect().contains(position.toPoint())) {
        Q_EMIT pointed({});
        return;
    }
    Q_EMIT pointed(QString("%1,  %2").arg(format_number(box->axis(QCPAxis::atBottom)->pixelToCoord(position.x()), 4),
                                          format_number(box->axis(QCPAxis::atLeft)->pixelToCoord(position.y()), 4)));
}

}  // namespace concord::ui
