#include <cmath>

#include "ui/plots/drawing.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

/// Past this many points, error bars only hide the data and slow the drawing.
constexpr int error_bar_limit = 3000;

struct Series {
    QVector<double> x;
    QVector<double> y;
    QVector<double> error;
};

/// In the order of x, without the points that the axes cannot show.
Series series_of(const std::vector<double>& q, std::span<const double> values, std::span<const double> errors,
                 const Axes& axes, const std::function<bool(double)>& includes = {}) {
    std::vector<std::size_t> order(q.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::is_sorted(q.begin(), q.end()))
        std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return q[a] < q[b]; });
    Series series;
    for (const std::size_t i : order) {
        if ((includes && !includes(q[i])) || !std::isfinite(values[i]) || (axes.is_log_x && q[i] <= 0) ||
            (axes.is_log_y && values[i] <= 0))
            continue;
        const double factor = std::pow(q[i], axes.y_power);
        series.x.append(std::pow(q[i], axes.x_power));
        series.y.append(values[i] * factor);
        if (!errors.empty()) series.error.append(std::max(errors[i], 0.0) * factor);
    }
    return series;
}

QCPGraph* add_graph(QCPAxisRect& box, const Series& series, const QString& name, const QColor& colour, bool as_points) {
    QCPGraph* graph = box.parentPlot()->addGraph(box.axis(QCPAxis::atBottom), box.axis(QCPAxis::atLeft));
    graph->setName(name);
    graph->setData(series.x, series.y, true);
    graph->setAdaptiveSampling(series.x.size() > error_bar_limit);
    graph->setPen(QPen(colour, as_points ? 1 : 2));
    if (as_points) {
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDisc, colour, series.x.size() > 500 ? 3.0 : 4.5});
    }
    return graph;
}

void add_error_bars(QCPGraph& graph, const Series& series, bool is_log, const QColor& colour) {
    if (series.error.empty() || series.error.size() > error_bar_limit) return;
    QVector<double> below = series.error;
    for (qsizetype i = 0; is_log && i < below.size(); ++i) below[i] = std::min(below[i], series.y[i] * (1 - 1e-9));
    auto* bars = new QCPErrorBars(graph.keyAxis(), graph.valueAxis());
    bars->setLayer("grid");  // under the points
    bars->setPen(QPen(colour));
    bars->setWhiskerWidth(0);
    bars->setSymbolGap(0);
    bars->setDataPlottable(&graph);
    bars->setData(below, series.error);
}

/// An edge that a logarithmic axis cannot show lies far below.
QCPGraph* add_credible_band(QCPAxisRect& box, const study::Dataset& dataset, study::Band band, const Axes& axes,
                            const QColor& colour) {
    for (std::size_t i = 0; axes.is_log_y && i < band.lower.size(); ++i)
        band.lower[i] = std::max(band.lower[i], band.upper[i] * 1e-9);
    const Series lower = series_of(dataset.points.abscissa(), band.lower, {}, axes);
    const Series upper = series_of(dataset.points.abscissa(), band.upper, {}, axes);
    return add_band(box, upper.x, lower.y, upper.y, colour);
}

void add_residuals(QCustomPlot& plot, QCPAxisRect& above, const DatasetView& view, Axes axes,
                   const PlotColours& colours) {
    const study::Dataset& dataset = *view.dataset;
    QCPAxisRect* box = add_axis_box(plot, 2, 0, colours);
    plot.plotLayout()->setRowStretchFactor(2, 0.36);
    auto* margins = new QCPMarginGroup(&plot);
    for (QCPAxisRect* aligned : {&above, box}) aligned->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
    above.setMinimumMargins({15, 4, 15, 4});
    box->setMinimumMargins({15, 4, 15, 15});

    QCPAxis* upper_x = above.axis(QCPAxis::atBottom);
    QCPAxis* x = box->axis(QCPAxis::atBottom);
    QCPAxis* y = box->axis(QCPAxis::atLeft);
    set_scale(*x, axes.is_log_x);
    x->setRange(upper_x->range());
    x->setLabel(axes.x_label);
    upper_x->setLabel({});
    upper_x->setTickLabels(false);
    for (const auto& [from, to] : {std::pair{x, upper_x}, std::pair{upper_x, x}}) {
        QObject::connect(from, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), to,
                         qOverload<const QCPRange&>(&QCPAxis::setRange));
    }
    y->setLabel(residual_label(dataset));
    y->ticker()->setTickCount(3);
    y->setRange(-3, 3);
    if (!view.result) return;

    const std::vector<double> residuals = plotted_residuals(view);
    axes.is_log_y = false;
    axes.y_power = 0;
    Series series = series_of(dataset.points.abscissa(), residuals, {}, axes);
    if (view.band && !dataset.error.empty()) {
        // It is often thinner than the curve above, but here it has room.
        study::Band about_curve = *view.band;
        for (std::size_t i = 0; i < dataset.error.size(); ++i) {
            for (double* edge : {&about_curve.lower[i], &about_curve.upper[i]})
                *edge = (view.result->intensity[i] - *edge) * study::weight(dataset, i);
        }
        add_credible_band(*box, dataset, about_curve, axes, colours.model);
    }
    add_graph(*box, series, "residuals", colours.data, true);
    double largest = 0;
    for (const double residual : series.y) largest = std::max(largest, std::abs(residual));
    frame(*y, {-1.1 * largest, 1.1 * largest});
}

/// Broken lines. S(q) has no unit, and so an axis of its own, on the right.
void add_parts(QCPAxisRect& box, QCPLegend& legend, const DatasetView& view, const Axes& axes,
               const PlotColours& colours) {
    const std::array hues{QColor(0x00, 0x9E, 0x73), QColor(0xCC, 0x79, 0xA7), QColor(0xE6, 0x9F, 0x00),
                          QColor(0x56, 0xB4, 0xE9)};
    const std::array styles{Qt::DashLine, Qt::DashDotLine, Qt::DotLine};
    for (std::size_t i = 0; i < view.result->parts.size(); ++i) {
        const scattering::PartialCurve& part = view.result->parts[i];
        Axes own = axes;
        own.is_log_y = axes.is_log_y && part.is_intensity;
        own.y_power = part.is_intensity ? axes.y_power : 0;
        const Series series = series_of(view.dataset->points.q, part.values, {}, own);
        QCPGraph* graph = add_graph(box, series, from_utf8(part.name), {}, false);
        graph->setPen(QPen(hues.at(i % hues.size()), 1.6, styles.at(i % styles.size())));
        add_to_legend(legend, *graph);
        if (part.is_intensity) {
            QCPAxis* y = graph->valueAxis();
            const double top = series.y.empty() ? 0 : std::ranges::max(series.y);
            if (top > y->range().upper) y->setRangeUpper(top * (axes.is_log_y ? 1.4 : 1.05));
            continue;
        }
        box.axis(QCPAxis::atRight)->setVisible(false);
        QCPAxis* right = box.addAxis(QCPAxis::atRight);
        style_axis(*right, colours);
        right->setLowerEnding(QCPLineEnding::esNone);
        right->setUpperEnding(QCPLineEnding::esNone);
        right->setLabel(graph->name());
        graph->setValueAxis(right);
        frame(*right, series.y + QVector<double>{0});
    }
}

}  // namespace

std::vector<double> plotted_residuals(const DatasetView& view) {
    const study::Dataset& dataset = *view.dataset;
    std::vector<double> residuals = study::residuals(dataset, *view.result);
    for (std::size_t i = 0; dataset.error.empty() && i < residuals.size(); ++i)
        residuals[i] = view.result->intensity[i] - dataset.data[i];
    return residuals;
}

QString residual_label(const study::Dataset& dataset) {
    return dataset.error.empty() ? QObject::tr("model − data") : QObject::tr("residual (σ)");
}

void draw_curve_in(QCPAxisRect& box, QCPLegend* legend, const DatasetView& view, const Axes& axes,
                   const PlotColours& colours) {
    const study::Dataset& dataset = *view.dataset;
    QCPAxis* x = box.axis(QCPAxis::atBottom);
    QCPAxis* y = box.axis(QCPAxis::atLeft);
    set_scale(*x, axes.is_log_x);
    set_scale(*y, axes.is_log_y);
    x->setLabel(axes.x_label);
    y->setLabel(axes.y_label);

    Series framed;
    const auto show = [&](const Series& series, const QString& name, const QColor& colour, bool as_points) {
        QCPGraph* graph = add_graph(box, series, name, colour, as_points);
        if (legend != nullptr) add_to_legend(*legend, *graph);
        if (as_points) add_error_bars(*graph, series, axes.is_log_y, colours.error_bars);
        framed.x += series.x;
    };
    if (const io::Measurement* measured = dataset.measurement.get()) {
        const Series data = series_of(dataset.points.abscissa(), dataset.data, dataset.error, axes);
        const auto is_left_out = [&](double q) {
            return dataset.q_range && (q < (*dataset.q_range)[0] || q > (*dataset.q_range)[1]);
        };
        const Series left_out = series_of(measured->abscissa(), measured->intensity, {}, axes, is_left_out);
        show(data, from_utf8(dataset.name), colours.data, true);
        if (!left_out.x.empty()) show(left_out, QObject::tr("outside the q range"), colours.left_out, true);
        framed.y = data.y + left_out.y;
    }
    if (view.result) {
        const Series model = series_of(dataset.points.abscissa(), view.result->intensity, {}, axes);
        show(model, view.result->parts.empty() ? from_utf8(dataset.composite.name) : QObject::tr("whole"),
             colours.model, false);
        QCPGraph* band = view.band ? add_credible_band(box, dataset, *view.band, axes, colours.model) : nullptr;
        if (band != nullptr && legend != nullptr) add_to_legend(*legend, *band);
        // The data set the frame, so that it holds still under a slider, unless the model is far out of it.
        const auto [least, greatest] = std::minmax_element(framed.y.cbegin(), framed.y.cend());
        const auto inside = framed.y.empty() ? 0
                                             : std::count_if(model.y.begin(), model.y.end(),
                                                             [low = *least, high = *greatest](double value) {
                                                                 return value >= low && value <= high;
                                                             });
        if (inside <= model.y.size() / 2) {
            framed.y += model.y;
        } else if (const double top = *std::max_element(model.y.begin(), model.y.end()); top > 2 * *greatest) {
            framed.y.append(top);
        }
    }

    frame(*x, framed.x);
    frame(*y, framed.y);
}

void draw_curve(QCustomPlot& plot, const DatasetView& view, const Axes& axes, const PlotColours& colours) {
    QCPLegend* legend = add_legend(plot, colours);
    QCPAxisRect* box = add_axis_box(plot, 1, 0, colours);
    box->setMinimumMargins({15, 4, 15, 15});
    draw_curve_in(*box, legend, view, axes, colours);
    if (view.result) add_parts(*box, *legend, view, axes, colours);
    if (view.dataset->measurement) add_residuals(plot, *box, view, axes, colours);
}

}  // namespace concord::ui
