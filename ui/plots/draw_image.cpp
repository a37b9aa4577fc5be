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

void add_map(QCustomPlot& plot, QCPColorScale& scale, const scattering::Points& points, std::span<const double> values,
             const QString& title, int column, const PlotColours& colours) {
    auto* heading = new QCPTextElement(&plot, title, plot.font());
    heading->setTextColor(colours.ink);
    heading->setMargins({60, 10, 0, 0});
    plot.plotLayout()->addElement(0, column, heading);
    QCPAxisRect* box = add_axis_box(plot, 1, column, colours);
    box->setMarginGroup(QCP::msTop | QCP::msBottom, scale.marginGroup(QCP::msTop));
    box->axis(QCPAxis::atBottom)->setLabel("qx (Å⁻¹)");
    box->axis(QCPAxis::atLeft)->setLabel("qy (Å⁻¹)");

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
    map->rescaleAxes();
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

}  // namespace

void draw_image(QCustomPlot& plot, const DatasetView& view, bool is_log, const PlotColours& colours) {
    const study::Dataset& dataset = *view.dataset;
    std::vector<std::pair<QString, std::span<const double>>> images;
    if (dataset.measurement) images.emplace_back(from_utf8(dataset.name), dataset.data);
    if (view.result) images.emplace_back(from_utf8(dataset.recipe.name), view.result->intensity);
    if (images.empty()) return;

    QCPColorScale* scale = add_colour_scale(plot, 1, static_cast<int>(images.size()), colours);
    scale->setMarginGroup(QCP::msTop | QCP::msBottom, new QCPMarginGroup(&plot));
    scale->setDataRange(range_of(images[0].second, is_log));
    scale->setDataScaleType(is_log ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    scale->setLabel("I (cm⁻¹)");
    set_scale(*scale->axis(), is_log);
    for (int i = 0; i < std::ssize(images); ++i)
        add_map(plot, *scale, dataset.points, images[i].second, images[i].first, i, colours);
}

}  // namespace concord::ui
