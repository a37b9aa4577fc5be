#include <numeric>

#include "ui/fits/fit_drawings.hpp"
#include "ui/workspace/fit_record.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

constexpr int bins = 32;

/// One parameter's samples, in the unit that it is shown in.
class Binned {
public:
    Binned(const study::FitSummary& fit, std::size_t p)
        : samples_(fit.posterior->samples[p]), unit_(fit.parameters[p].unit_size) {
        const auto& quantiles = fit.posterior->marginals[p].quantiles;
        const double margin =
            std::max((quantiles.back() - quantiles.front()) * 0.4, 1e-9 * std::abs(quantiles.back()) + 1e-200);
        range = {std::max(quantiles.front() - margin, fit.parameters[p].min) / unit_,
                 std::min(quantiles.back() + margin, fit.parameters[p].max) / unit_};
        marks = {quantiles[1] / unit_, quantiles[2] / unit_, quantiles[3] / unit_};
        const QString unit = typeset_unit(fit.parameters[p].unit);
        label = label_of(fit, p).replace('.', ".\n") + (unit.isEmpty() ? "" : "\n(" + unit + ")");
    }

    std::size_t size() const { return samples_.size(); }
    /// -1 outside the range.
    int bin_of(std::size_t k) const {
        const double place = (samples_[k] / unit_ - range.lower) / range.size();
        return place >= 0 && place < 1 ? static_cast<int>(place * bins) : -1;
    }
    double centre(int bin) const { return range.lower + (bin + 0.5) * range.size() / bins; }

    QCPRange range;
    /// The 16%, 50% and 84% quantiles.
    std::array<double, 3> marks{};
    QString label;

private:
    const fit::Point& samples_;
    double unit_;
};

void draw_marginal(QCPAxisRect& box, const Binned& x, const PlotColours& colours) {
    QVector<double> centres;
    QVector<double> counts(bins + 2);
    for (int bin = -1; bin <= bins; ++bin) centres.append(x.centre(bin));
    for (std::size_t k = 0; k < x.size(); ++k) counts[x.bin_of(k) + 1] += x.bin_of(k) >= 0 ? 1 : 0;
    QCPAxis* y = box.axis(QCPAxis::atLeft);
    y->setRange(0, 1.12 * std::ranges::max(counts) + 1);
    y->setTicks(false);
    box.axis(QCPAxis::atRight)->setTicks(false);
    const auto add = [&](const QVector<double>& keys, const QVector<double>& values, const QPen& pen) {
        QCPGraph* graph = box.parentPlot()->addGraph(box.axis(QCPAxis::atBottom), y);
        graph->setData(keys, values, true);
        graph->setPen(pen);
        return graph;
    };
    QCPGraph* histogram = add(centres, counts, QPen(colours.data, 1.2));
    histogram->setLineStyle(QCPGraph::lsStepCenter);
    histogram->setBrush(colours.error_bars);
    for (const double mark : x.marks)
        add({mark, mark}, {0, y->range().upper},
            QPen(colours.model, 1, mark == x.marks[1] ? Qt::SolidLine : Qt::DashLine));
}

void draw_pair(QCPAxisRect& box, const Binned& x, const Binned& y, const PlotColours& colours) {
    auto* map = new QCPColorMap(box.axis(QCPAxis::atBottom), box.axis(QCPAxis::atLeft));
    QCPColorMapData& cells = *map->data();
    cells.setSize(bins, bins);
    cells.setRange({x.centre(0), x.centre(bins - 1)}, {y.centre(0), y.centre(bins - 1)});
    for (std::size_t k = 0; k < x.size(); ++k) {
        const int column = x.bin_of(k);
        const int row = y.bin_of(k);
        if (column >= 0 && row >= 0) cells.setCell(column, row, cells.cell(column, row) + 1);
    }
    QCPColorGradient gradient;
    gradient.setColorStops(
        {{0, colours.background}, {0.12, colours.error_bars}, {0.6, colours.data}, {1, colours.ink}});
    map->setGradient(gradient);
    map->setInterpolate(true);
    map->rescaleDataRange(true);
    box.axis(QCPAxis::atLeft)->setRange(y.range);
}

/// A label near the edge would run into the next cell's.
class InnerTicker : public QCPAxisTicker {
protected:
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        QVector<double> ticks = QCPAxisTicker::createTickVector(step, range);
        ticks.removeIf([&](double tick) { return std::abs(tick - range.center()) > 0.4 * range.size(); });
        return ticks;
    }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return typeset_number(tick);
    }
};

void style_cell(QCPAxisRect& box, const QFont& font) {
    box.setRangeDrag({});
    box.setRangeZoom({});
    box.setAutoMargins(QCP::msNone);
    box.setMargins({2, 2, 2, 2});
    box.setMinimumSize(10, 10);
    for (QCPAxis* axis : box.axes()) {
        axis->setTickLabels(false);
        axis->setSubTicks(false);
        axis->setTickLength(3);
        axis->setTicker(QSharedPointer<InnerTicker>::create());
        axis->ticker()->setTickCount(3);
        axis->ticker()->setTickStepStrategy(QCPAxisTicker::tssMeetTickCount);
        axis->grid()->setVisible(false);
        axis->setLabelFont(font);
        axis->setTickLabelFont(font);
    }
}

void draw_corner(QCustomPlot& plot, const study::FitSummary& fit, const std::vector<std::size_t>& chosen,
                 const PlotColours& colours) {
    std::vector<Binned> all;
    all.reserve(chosen.size());
    for (const std::size_t p : chosen) all.emplace_back(fit, p);
    const auto count = static_cast<int>(all.size());
    QFont font = plot.font();
    font.setPointSizeF(font.pointSizeF() * (count > 4 ? 0.8 : 0.95));
    const QFontMetrics metrics(font);
    int label_height = 0;
    for (const Binned& one : all) label_height = std::max(label_height, metrics.size(0, one.label).height());
    const int number_width = metrics.horizontalAdvance("-0.00000");

    // The labels lie in the grid's margins, so that all the cells are of one size.
    auto* grid = new QCPLayoutGrid;
    plot.plotLayout()->addElement(0, 0, grid);
    grid->setAutoMargins(QCP::msNone);
    grid->setMargins({number_width + label_height + 16, 10, 16, number_width * 3 / 4 + label_height + 20});
    grid->setRowSpacing(0);
    grid->setColumnSpacing(0);
    for (int row = 0; row < count; ++row) {
        for (int column = 0; column <= row; ++column) {
            auto* box = new QCPAxisRect(&plot);
            grid->addElement(row, column, box);
            style_box(*box, colours);
            style_cell(*box, font);
            box->axis(QCPAxis::atBottom)->setRange(all[column].range);
            row == column ? draw_marginal(*box, all[row], colours) : draw_pair(*box, all[column], all[row], colours);
            const auto name = [&](QCPAxis& axis, const Binned& of) {
                axis.setTickLabels(true);
                axis.setLabel(of.label);
            };
            if (column == 0 && row > 0) name(*box->axis(QCPAxis::atLeft), all[row]);
            if (row == count - 1) name(*box->axis(QCPAxis::atBottom), all[column]);
            box->axis(QCPAxis::atBottom)->setTickLabelRotation(count > 2 ? 45 : 0);
        }
    }
}

}  // namespace

Drawing corner_drawing(const SharedFit& fit, bool diverges, std::vector<std::size_t> chosen) {
    if (!fit || !fit->posterior) return {};
    if (chosen.empty()) {
        chosen.resize(std::min(fit->parameters.size(), corner_limit));
        std::iota(chosen.begin(), chosen.end(), 0);
    }
    return {"fit.corner",
            [fit, chosen](QCustomPlot& plot, const PlotColours& colours) { draw_corner(plot, *fit, chosen, colours); },
            [fit] { return study::samples_csv(*fit); }, diverges};
}

}  // namespace concord::ui
