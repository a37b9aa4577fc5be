#include "ui/devices/case_detail.hpp"

#include <QVBoxLayout>

#include "ui/editors/controls.hpp"
#include "ui/plots/plot_style.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using verify::Curves;

QCPGraph* add_series(QCPAxisRect& box, const std::vector<double>& x, const std::vector<double>& y,
                     const QString& name) {
    QCPAxis* values = box.axis(QCPAxis::atLeft);
    QCPGraph* graph = box.parentPlot()->addGraph(box.axis(QCPAxis::atBottom), values);
    graph->setName(name);
    const bool is_log = values->scaleType() == QCPAxis::stLogarithmic;
    for (std::size_t i = 0; i < x.size(); ++i)
        graph->addData(x[i], std::isfinite(y[i]) && (!is_log || y[i] > 0) ? y[i] : NAN);
    return graph;
}

void show_as_points(QCPGraph& graph, const QCPScatterStyle& style) {
    graph.setLineStyle(QCPGraph::lsNone);
    graph.setScatterStyle(style);
}

void draw(QCustomPlot& plot, const Curves& curves, const QString& reference, const PlotColours& colours) {
    const auto are_positive = [](const std::vector<double>& numbers) {
        return std::none_of(numbers.begin(), numbers.end(), [](double number) { return number <= 0; });
    };
    const bool is_curve = curves.axis == Curves::Axis::Q;
    QCPLegend* legend = add_legend(plot, colours);
    QCPAxisRect* upper = add_axis_box(plot, 1, 0, colours);
    QCPAxisRect* lower = add_axis_box(plot, 2, 0, colours);
    plot.plotLayout()->setRowStretchFactor(2, 0.7);
    auto* margins = new QCPMarginGroup(&plot);
    for (QCPAxisRect* box : {upper, lower}) {
        box->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
        box->setMinimumMargins({10, 4, 12, 4});
        box->axis(QCPAxis::atLeft)->ticker()->setTickCount(3);
        set_scale(*box->axis(QCPAxis::atBottom), is_curve && are_positive(curves.x));
        frame(*box->axis(QCPAxis::atBottom), {curves.x.begin(), curves.x.end()});
    }
    const bool is_log = is_curve && are_positive(curves.expected);
    if (is_log) set_scale(*upper->axis(QCPAxis::atLeft), true);
    upper->axis(QCPAxis::atBottom)->setTickLabels(false);
    upper->axis(QCPAxis::atLeft)->setLabel(is_log ? "I (cm⁻¹)" : CaseDetail::tr("value"));
    lower->axis(QCPAxis::atLeft)->setLabel(CaseDetail::tr("rel. difference"));
    lower->axis(QCPAxis::atBottom)
        ->setLabel(std::array{QString("q (Å⁻¹)"), CaseDetail::tr("argument"), CaseDetail::tr("element")}.at(
            static_cast<int>(curves.axis)));

    std::vector<double> difference(curves.x.size());
    std::vector<double> holes(curves.x.size(), NAN);
    QVector<double> shown;
    for (std::size_t i = 0; i < difference.size(); ++i) {
        difference[i] = (curves.found[i] - curves.expected[i]) / std::abs(curves.expected[i]);
        if (!std::isfinite(curves.found[i]) || (is_log && curves.found[i] <= 0)) holes[i] = curves.expected[i];
        shown << curves.expected[i] << curves.found[i];
    }
    QCPGraph* expected = add_series(*upper, curves.x, curves.expected, reference);
    expected->setPen(QPen(colours.data, 1.5));
    expected->setScatterStyle({QCPScatterStyle::ssDisc, curves.x.size() > 50 ? 0.0 : 4.0});
    QCPGraph* found = add_series(*upper, curves.x, curves.found, CaseDetail::tr("device"));
    show_as_points(
        *found, {QCPScatterStyle::ssCircle, QPen(colours.model, 1.3), Qt::NoBrush, curves.x.size() > 50 ? 4.0 : 7.0});
    for (QCPGraph* graph : {expected, found}) add_to_legend(*legend, *graph);
    if (std::any_of(holes.begin(), holes.end(), [](double value) { return !std::isnan(value); })) {
        QCPGraph* missing =
            add_series(*upper, curves.x, holes, is_log ? CaseDetail::tr("NaN or 0") : CaseDetail::tr("NaN"));
        show_as_points(*missing, {QCPScatterStyle::ssCross, QPen(colours.model, 2), Qt::NoBrush, 10});
        add_to_legend(*legend, *missing);
    }
    show_as_points(*add_series(*lower, curves.x, difference, "difference"),
                   {QCPScatterStyle::ssDisc, colours.model, 4});
    frame(*upper->axis(QCPAxis::atLeft), shown);
    difference.push_back(0);
    frame(*lower->axis(QCPAxis::atLeft), {difference.begin(), difference.end()});
}

QString heading_of(const verify::Row& row) {
    const QString subject = from_utf8(row.model.empty() ? row.name : row.model);
    if (row.blames_parameter) return CaseDetail::tr("%1: the fault is in %2").arg(subject, from_utf8(row.parameter));
    return std::array{CaseDetail::tr("%1 agrees"), CaseDetail::tr("%1 fails"), CaseDetail::tr("%1: skipped")}
        .at(static_cast<int>(row.status))
        .arg(subject);
}

}  // namespace

CaseDetail::CaseDetail()
    : heading_(heading_label({})), note_(plain_label({})), values_(quiet_label({})), plot_(new QCustomPlot) {
    heading_->setObjectName("case_heading");
    plot_->setAccessibleName(tr("The two curves of the case, and their difference"));
    plot_->setAutoAddPlottableToLegend(false);
    plot_->setMinimumHeight(190);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 4, 0, 0);
    layout->setSpacing(4);
    for (QLabel* label : {heading_, note_, values_}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        layout->addWidget(label);
    }
    layout->insertWidget(2, plot_, 1000);
    layout->addStretch(1);
    setMinimumWidth(340);
    show_row(nullptr);
}

void CaseDetail::show_row(const verify::Row* row) {
    heading_->setText(row == nullptr ? "" : heading_of(*row));
    note_->setText(row == nullptr ? "" : as_sentence(from_utf8(row->note)));
    values_->setText(row == nullptr ? tr("Select a case to see the device's numbers beside the CPU's.")
                                    : from_utf8(row->values).replace(" = ", "\u00A0=\u00A0"));
    for (QLabel* label : {heading_, note_, values_}) label->setVisible(!label->text().isEmpty());

    const PlotColours colours = PlotColours::matching(palette());
    clear_plot(*plot_, colours);
    const bool has_curves = row != nullptr && row->curves && !row->curves->x.empty();
    plot_->setVisible(has_curves);
    if (has_curves) draw(*plot_, *row->curves, row->part == "known" ? tr("known") : tr("CPU"), colours);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

}  // namespace concord::ui
