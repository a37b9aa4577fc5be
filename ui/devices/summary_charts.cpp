#include "ui/devices/summary_charts.hpp"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QCategoryAxis>
#include <QChartView>
#include <QHBoxLayout>
#include <QLineSeries>
#include <QValueAxis>

#include "ui/plots/plot_style.hpp"
#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using device::Precision;

/// The error chart spans this many powers of ten on each side of the tolerance.
constexpr int decades = 4;

QChart* new_chart(const QString& title, const PlotColours& colours) {
    auto* chart = new QChart;
    chart->setTitle(title.toHtmlEscaped());
    chart->setTitleBrush(colours.ink);
    chart->setBackgroundBrush(colours.background);
    chart->setBackgroundRoundness(0);
    chart->setMargins({4, 4, 8, 0});
    chart->legend()->setAlignment(Qt::AlignBottom);
    chart->legend()->setLabelColor(colours.ink);
    return chart;
}

void add_axis(QChart& chart, QAbstractAxis* axis, Qt::Alignment side, const PlotColours& colours) {
    axis->setLabelsColor(colours.ink);
    axis->setTitleBrush(colours.ink);
    axis->setTitleFont(chart.font());
    axis->setGridLineColor(colours.grid);
    axis->setLinePenColor(colours.left_out);
    axis->setGridLineVisible(side == Qt::AlignLeft);
    axis->setTruncateLabels(false);
    chart.addAxis(axis, side);
    for (QAbstractSeries* series : chart.series()) series->attachAxis(axis);
}

QBarSet* add_bars(QBarSeries& series, const QString& name, const QColor& colour) {
    auto* bars = new QBarSet(name.toHtmlEscaped());
    bars->setColor(colour);
    bars->setBorderColor(colour);
    series.append(bars);
    return bars;
}

/// Powers of ten above the chart's floor. A crash or a wrong bit is as bad as can be shown.
double height_of(const verify::Row& row) {
    if (row.status == verify::Status::Skip) return 0;
    const double power = std::log10(row.error / row.tolerance);
    if (std::isnan(power)) return row.status == verify::Status::Fail ? 2 * decades : 0;
    return std::clamp<double>(power + decades, 0, 2 * decades);
}

QChart* error_chart(const verify::Findings& findings, const PlotColours& colours) {
    QChart* chart = new_chart(SummaryCharts::tr("The worst error in each part"), colours);
    auto* series = new QBarSeries;
    auto* parts = new QBarCategoryAxis;
    for (const std::string& part : verify::part_names()) parts->append(from_utf8(part));
    for (const Precision precision : findings.precisions) {
        QBarSet* bars =
            add_bars(*series, name_of(precision), precision == Precision::Single ? colours.error_bars : colours.data);
        for (const std::string& part : verify::part_names()) {
            double height = 0;
            for (const verify::Row& row : findings.rows) {
                if (row.part == part && row.precision == precision) height = std::max(height, height_of(row));
            }
            bars->append(height);
        }
    }
    auto* limit = new QLineSeries;
    limit->setName(SummaryCharts::tr("tolerance: above it a case fails"));
    limit->setPen(QPen(colours.model, 2, Qt::DashLine));
    limit->append({{-0.5, decades}, {static_cast<double>(parts->count()) - 0.5, decades}});
    chart->addSeries(series);
    chart->addSeries(limit);

    auto* scale = new QCategoryAxis;
    scale->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    scale->setStartValue(-1);
    for (int power = -decades; power <= decades; power += 2) {
        const QString edge = power == decades ? "≥ " : (power == -decades ? "≤ " : "");
        scale->append(power == 0 ? "1" : edge + power_of_ten(power), power + decades);
    }
    scale->setTitleText(SummaryCharts::tr("error ÷ tolerance"));
    add_axis(*chart, parts, Qt::AlignBottom, colours);
    add_axis(*chart, scale, Qt::AlignLeft, colours);
    scale->setRange(0, 2 * decades);
    return chart;
}

QChart* speed_chart(const verify::Findings& findings, const PlotColours& colours) {
    if (findings.speeds.empty())
        return new_chart(SummaryCharts::tr("Speed is measured when a test runs to its end"), colours);
    QChart* chart = new_chart(SummaryCharts::tr("Speed on a cylinder's orientation average"), colours);
    auto* series = new QBarSeries;
    auto* precisions = new QBarCategoryAxis;
    QBarSet* device = add_bars(*series, from_utf8(findings.device.id), colours.data);
    QBarSet* reference = add_bars(*series, from_utf8(findings.reference.id), colours.left_out);
    double fastest = 0;
    for (const verify::Speed& speed : findings.speeds) {
        precisions->append(SummaryCharts::tr("%1: %2×").arg(name_of(speed.precision),
                                                            format_number(speed.device / speed.reference, 3)));
        device->append(speed.device / 1e6);
        reference->append(speed.reference / 1e6);
        fastest = std::max({fastest, speed.device / 1e6, speed.reference / 1e6});
    }
    chart->addSeries(series);
    auto* scale = new QValueAxis;
    scale->setTitleText(SummaryCharts::tr("million amplitudes a second"));
    scale->setLabelFormat("%g");
    add_axis(*chart, precisions, Qt::AlignBottom, colours);
    add_axis(*chart, scale, Qt::AlignLeft, colours);
    scale->setRange(0, fastest);
    scale->applyNiceNumbers();
    return chart;
}

/// A view lets go of its last chart without deleting it.
void replace_chart(QChartView& view, QChart* chart) {
    const std::unique_ptr<QChart> last(view.chart());
    view.setChart(chart);
}

}  // namespace

SummaryCharts::SummaryCharts() : errors_(new QChartView), speeds_(new QChartView) {
    errors_->setObjectName("error_chart");
    errors_->setAccessibleName(tr("The worst error in each part"));
    speeds_->setObjectName("speed_chart");
    speeds_->setAccessibleName(tr("The device's speed beside the CPU's"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(errors_, 3);
    layout->addWidget(speeds_, 2);
    for (QChartView* view : {errors_, speeds_}) view->setRenderHint(QPainter::Antialiasing);
    show_findings({});
}

void SummaryCharts::show_findings(const verify::Findings& findings) {
    const PlotColours colours = PlotColours::matching(palette());
    for (QChartView* view : {errors_, speeds_}) view->setBackgroundBrush(colours.background);
    replace_chart(*errors_, error_chart(findings, colours));
    replace_chart(*speeds_, speed_chart(findings, colours));
}

}  // namespace concord::ui
