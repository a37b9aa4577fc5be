#include "core/io/text/csv.hpp"
#include "ui/fits/fit_drawings.hpp"
#include "ui/workspace/fit_record.hpp"

namespace concord::ui {
namespace {

/// Past this, the cells are too small for their numbers.
constexpr int numbered_limit = 12;
constexpr int mapped_limit = 60;

QColor blended(const QColor& from, const QColor& to, double part) {
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * part); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

void add_cell(QCustomPlot& plot, QPointF centre, double correlation, bool is_numbered, const PlotColours& colours) {
    const bool is_known = !std::isnan(correlation);
    auto* cell = new QCPItemRect(&plot);
    cell->topLeft->setCoords(centre - QPointF(0.5, 0.5));
    cell->bottomRight->setCoords(centre + QPointF(0.5, 0.5));
    cell->setPen(QPen(colours.background, 2));
    cell->setBrush(is_known ? blended(colours.background, correlation > 0 ? colours.model : colours.data,
                                      0.05 + 0.6 * std::abs(correlation))
                            : colours.grid);
    if (!is_numbered) return;
    auto* text = new QCPItemText(&plot);
    text->position->setCoords(centre);
    text->setFont(plot.font());
    text->setColor(colours.ink);
    text->setText(is_known ? QString::number(correlation, 'f', std::abs(correlation) > 0.995 ? 3 : 2).replace('-', u'−')
                           : "–");
}

void draw_correlations(QCustomPlot& plot, const study::FitSummary& fit, const PlotColours& colours) {
    QCPAxisRect& box = *add_axis_box(plot, 0, 0, colours);
    box.setRangeDrag({});
    box.setRangeZoom({});
    const int count = std::min(static_cast<int>(fit.parameters.size()), mapped_limit);
    for (QCPAxis* axis : box.axes()) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->grid()->setVisible(false);
    }
    for (const int first : {0, 1}) {
        QCPAxis& axis = *box.axis(first == 0 ? QCPAxis::atBottom : QCPAxis::atLeft);
        const auto names = QSharedPointer<QCPAxisTickerText>::create();
        for (int p = first; p < first + count - 1; ++p) names->addTick(p, label_of(fit, p));
        axis.setTicker(names);
        axis.setRange(first - 0.5, first + count - 1.5);
    }
    box.axis(QCPAxis::atLeft)->setRangeReversed(true);
    box.axis(QCPAxis::atBottom)->setTickLabelRotation(count > 4 ? 25 : 0);
    box.setMinimumMargins({15, 10, 50, 10});
    plot.xAxis = box.axis(QCPAxis::atBottom);
    plot.yAxis = box.axis(QCPAxis::atLeft);
    for (int row = 1; row < count; ++row) {
        for (int column = 0; column < row; ++column)
            add_cell(plot, QPoint(column, row), fit.correlations[row][column], count <= numbered_limit, colours);
    }
    auto* title = new QCPItemText(&plot);
    title->position->setType(QCPItemPosition::ptViewportRatio);
    title->position->setCoords(0.98, 0.03);
    title->setPositionAlignment(Qt::AlignTop | Qt::AlignRight);
    title->setClipToAxisRect(false);
    title->setFont(plot.font());
    title->setColor(colours.ink);
    title->setText(QObject::tr("Correlations"));
}

std::string correlations_csv(const study::FitSummary& fit) {
    std::string text = "parameter";
    for (const study::FittedParameter& parameter : fit.parameters) text += "," + io::text_cell(parameter.name());
    text += '\n';
    for (std::size_t p = 0; p < fit.parameters.size(); ++p) {
        text += io::text_cell(fit.parameters[p].name()) + ",";
        for (const double& correlation : fit.correlations[p])
            io::append_cell(text, correlation, &correlation == &fit.correlations[p].back() ? '\n' : ',');
    }
    return text;
}

}  // namespace

Drawing correlation_drawing(const SharedFit& fit, bool diverges) {
    if (!fit || fit->correlations.size() < 2) return {};
    return {"fit.correlations",
            [fit](QCustomPlot& plot, const PlotColours& colours) { draw_correlations(plot, *fit, colours); },
            [fit] { return correlations_csv(*fit); }, diverges};
}

}  // namespace concord::ui
