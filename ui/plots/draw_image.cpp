#include <cmath>
#include <set>

#include "ui/plots/drawing.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

constexpr std::size_t cell_limit = 512;

/// Even cells along one axis: the detector's own where the points form a grid.
struct Cells {
    explicit Cells(const std::vector<double>& q) {
        std::set<double> distinct;
        for (auto value = q.begin(); value != q.end() && distinct.size() <= cell_limit; ++value)
            distinct.insert(*value);
        count = static_cast<int>(std::clamp<std::size_t>(
            std::min(distinct.size(), static_cast<std::size_t>(std::sqrt(q.size())) * 2), 2, cell_limit));
        if (distinct.size() > cell_limit) count = std::min(count, static_cast<int>(std::sqrt(q.size()) * 0.7));
        const auto [least, greatest] = std::minmax_element(q.begin(), q.end());
        range = {*least, *greatest > *least ? *greatest : *least + 1e-3};
    }
    int of(double q) const { return static_cast<int>(std::lround((q - range.lower) / range.size() * (count - 1))); }

    QCPRange range;
    int count;
};

/// Keeps a detector's circles round.
class SquareBox : public QCPAxisRect {
public:
    using QCPAxisRect::QCPAxisRect;

    void update(UpdatePhase phase) override {
        QCPAxisRect::update(phase);
        if (phase != upLayout) return;
        const QRect room = mOuterRect.marginsRemoved(mMargins);
        const int side = std::min(room.width(), room.height());
        mRect = QRect(room.left() + (room.width() - side) / 2, room.top(), side, side);
    }
};

void add_heading(QCPLayoutGrid& grid, int row, int column, const QString& title, const PlotColours& colours) {
    QCustomPlot* plot = grid.parentPlot();
    auto* heading = new QCPTextElement(plot, plot->fontMetrics().elidedText(title, Qt::ElideMiddle, 190), plot->font());
    heading->setTextColor(colours.ink);
    heading->setMargins({0, 8, 0, 0});
    grid.addElement(row, column, heading);
}

void mark_sector(QCPAxisRect& box, Sector sector) {
    for (const double side : {-1.0, 1.0}) {
        const double angle = qDegreesToRadians(sector.direction + side * sector.half_width);
        auto* edge = new QCPItemStraightLine(box.parentPlot());
        edge->setClipAxisRect(&box);
        edge->setPen(QPen(QColor(0xD5, 0x5E, 0x00), 1.2, Qt::DashLine));
        for (QCPItemPosition* point : {edge->point1, edge->point2}) {
            point->setAxes(box.axis(QCPAxis::atBottom), box.axis(QCPAxis::atLeft));
            point->setType(QCPItemPosition::ptPlotCoords);
        }
        edge->point1->setCoords(0, 0);
        edge->point2->setCoords(std::cos(angle), std::sin(angle));
    }
}

/// The map goes below its heading.
void add_map(QCPLayoutGrid& grid, int column, QCPColorScale& scale, const scattering::Points& points,
             std::span<const double> values, const QString& title, Sector sector, const PlotColours& colours) {
    add_heading(grid, 0, column, title, colours);
    auto* box = new SquareBox(grid.parentPlot());
    grid.addElement(1, column, box);
    style_box(*box, colours);
    box->setMinimumMargins({8, 4, 8, 8});
    if (scale.marginGroup(QCP::msTop) == nullptr)
        scale.setMarginGroup(QCP::msTop | QCP::msBottom, new QCPMarginGroup(grid.parentPlot()));
    scale.setMinimumMargins({0, 4, 8, 8});
    box->setMarginGroup(QCP::msTop | QCP::msBottom, scale.marginGroup(QCP::msTop));
    box->axis(QCPAxis::atBottom)->setLabel("qx (Å⁻¹)");
    box->axis(QCPAxis::atLeft)->setLabel(column == 0 ? "qy (Å⁻¹)" : "");
    for (QCPAxis* axis : box->axes()) axis->ticker()->setTickCount(3);

    const Cells x(points.qx);
    const Cells y(points.qy);
    std::vector<std::pair<double, int>> sums(static_cast<std::size_t>(x.count) * y.count);
    for (std::size_t i = 0; i < values.size(); ++i) {
        auto& [sum, count] = sums[y.of(points.qy[i]) * x.count + x.of(points.qx[i])];
        sum += values[i];
        ++count;
    }
    auto* map = new QCPColorMap(box->axis(QCPAxis::atBottom), box->axis(QCPAxis::atLeft));
    map->setInterpolate(false);
    map->data()->setSize(x.count, y.count);
    map->data()->setRange(x.range, y.range);
    for (int cell = 0; cell < std::ssize(sums); ++cell) {
        const auto [sum, count] = sums[cell];
        const bool can_show =
            count > 0 && std::isfinite(sum) && (sum > 0 || scale.dataScaleType() == QCPAxis::stLinear);
        map->data()->setCell(cell % x.count, cell / x.count, can_show ? sum / count : scale.dataRange().lower);
        if (!can_show) map->data()->setAlpha(cell % x.count, cell / x.count, 0);
    }
    map->setColorScale(&scale);
    const double side = std::max(x.range.size(), y.range.size());
    map->keyAxis()->setRange(x.range.center(), side, Qt::AlignCenter);
    map->valueAxis()->setRange(y.range.center(), side, Qt::AlignCenter);
    if (sector.half_width < 90) mark_sector(*box, sector);
}

QCPRange range_of(std::span<const double> values, bool is_log) {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    for (const double value : values) {
        if (!std::isfinite(value) || (is_log && value <= 0)) continue;
        least = std::min(least, value);
        greatest = std::max(greatest, value);
    }
    if (!(least < greatest)) return {0.1, 1};
    return {is_log ? std::max(least, greatest * 1e-10) : least, greatest};
}

QCPLayoutGrid& add_row(QCustomPlot& plot, int row) {
    auto* grid = new QCPLayoutGrid;
    plot.plotLayout()->addElement(row, 0, grid);
    grid->setRowSpacing(0);
    grid->setColumnSpacing(0);
    return *grid;
}

void add_residual_map(QCPLayoutGrid& grid, const DatasetView& view, Sector sector, const PlotColours& colours) {
    const study::Dataset& dataset = *view.dataset;
    const std::vector<double> residuals = plotted_residuals(view);
    const QCPRange range = range_of(residuals, false);
    const double largest = std::max(std::abs(range.lower), std::abs(range.upper));
    QCPColorScale* scale = add_colour_scale(grid, 1, 1, colours);
    QCPColorGradient gradient;
    gradient.setColorStops(
        {{0, QColor(0x00, 0x55, 0x99)}, {0.5, QColor(0xF4, 0xF4, 0xF4)}, {1, QColor(0xB3, 0x38, 0x00)}});
    scale->setGradient(gradient);
    scale->setDataRange({-largest, largest});
    scale->axis()->ticker()->setTickCount(4);
    add_map(grid, 0, *scale, dataset.points, residuals, residual_label(dataset), sector, colours);
}

}  // namespace

void draw_image(QCustomPlot& plot, const DatasetView& view, const Axes& axes, Sector sector,
                const PlotColours& colours) {
    const study::Dataset& dataset = *view.dataset;
    std::vector<std::pair<QString, std::span<const double>>> images;
    if (dataset.measurement) images.emplace_back(from_utf8(dataset.name), dataset.data);
    if (view.result) images.emplace_back(from_utf8(dataset.composite.name), view.result->intensity);
    if (images.empty()) return;

    QCPLayoutGrid& upper = add_row(plot, 0);
    QCPColorScale* scale = add_colour_scale(upper, 1, static_cast<int>(images.size()), colours);
    scale->setDataRange(range_of(images[0].second, axes.is_log_y));
    scale->setDataScaleType(axes.is_log_y ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    scale->setLabel(all_axes(study::intensity_unit(dataset)).front().y_label);
    set_scale(*scale->axis(), axes.is_log_y);
    for (int i = 0; i < std::ssize(images); ++i)
        add_map(upper, i, *scale, dataset.points, images[i].second, images[i].first, sector, colours);

    QCPLayoutGrid& lower = add_row(plot, 1);
    const bool has_residuals = images.size() > 1;
    if (has_residuals) add_residual_map(lower, view, sector, colours);
    const int column = has_residuals ? 2 : 0;
    add_heading(lower, 0, column, QObject::tr("sector %1° ± %2°").arg(sector.direction).arg(sector.half_width),
                colours);
    auto* box = new QCPAxisRect(&plot);
    lower.addElement(1, column, box);
    style_box(*box, colours);
    box->setMinimumMargins({8, 4, 15, 8});
    draw_curve_in(*box, nullptr, sector_average(view, sector), axes, colours);
    if (has_residuals) box->axis(QCPAxis::atBottom)->ticker()->setTickCount(3);
    plot.plotLayout()->setRowStretchFactor(1, has_residuals ? 1 : 0.55);
}

}  // namespace concord::ui
