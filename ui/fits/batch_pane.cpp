#include "ui/fits/batch_pane.hpp"

#include "core/io/text/csv.hpp"
#include "ui/editors/controls.hpp"
#include "ui/fits/batch_table.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

/// One figure, for each file.
struct Trend {
    std::shared_ptr<const study::Batch> batch;
    QString label;
    QVector<double> values;
    QVector<double> errors;
    std::vector<study::ItemOutcome::Status> statuses;
};

void draw_trend(QCustomPlot& plot, const Trend& trend, const PlotColours& colours) {
    using Status = study::ItemOutcome::Status;
    QCPLegend* legend = add_legend(plot, colours);
    QCPAxisRect& box = *add_axis_box(plot, 1, 0, colours);
    box.setMinimumMargins({15, 4, 15, 15});
    QCPAxis* x = box.axis(QCPAxis::atBottom);
    QCPAxis* y = box.axis(QCPAxis::atLeft);
    x->setLabel(QObject::tr("file, in order"));
    y->setLabel(trend.label);
    x->setRange(0, static_cast<double>(trend.values.size()) + 1);
    QVector<double> framed;
    for (const bool is_sound : {true, false}) {
        QCPGraph* graph = plot.addGraph(x, y);
        auto* bars = new QCPErrorBars(x, y);
        bars->setDataPlottable(graph);
        bars->setPen(QPen(colours.error_bars));
        bars->setLayer("grid");
        bars->setWhiskerWidth(0);
        bars->setSymbolGap(0);
        for (int k = 0; k < trend.values.size(); ++k) {
            if (!std::isfinite(trend.values[k]) || (trend.statuses[k] == Status::Converged) != is_sound) continue;
            const double error = std::isfinite(trend.errors[k]) ? trend.errors[k] : 0;
            graph->addData(k + 1, trend.values[k]);
            bars->addData(error);
            framed.append(trend.values[k]);
        }
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({is_sound ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssCross,
                                is_sound ? colours.data : colours.model, is_sound ? 5.0 : 8.0});
        graph->setName(is_sound ? QObject::tr("converged") : QObject::tr("not to be trusted"));
        if (graph->dataCount() > 0) add_to_legend(*legend, *graph);
    }
    frame(*y, framed);
    // A file without a result would else be only a gap.
    QCPGraph* failed = plot.addGraph(x, y);
    for (int k = 0; k < trend.values.size(); ++k) {
        if (trend.statuses[k] == Status::Failed) failed->addData(k + 1, y->range().lower + 0.03 * y->range().size());
    }
    failed->setLineStyle(QCPGraph::lsNone);
    failed->setScatterStyle({QCPScatterStyle::ssTriangle, colours.model, colours.model, 8});
    failed->setName(QObject::tr("failed"));
    if (failed->dataCount() > 0) add_to_legend(*legend, *failed);
}

std::string trend_csv(const Trend& trend) {
    std::string text = "file,status," + io::text_cell(trend.label.toStdString()) + ",error\n";
    for (int k = 0; k < trend.values.size(); ++k) {
        text += io::text_cell(trend.batch->series[0].files[k].filename().string()) + "," +
                to_string(trend.statuses[k]) + ",";
        io::append_cell(text, trend.values[k], ',');
        io::append_cell(text, trend.errors[k], '\n');
    }
    return text;
}

QString unit_of(const study::ScatteringStudy& study, const std::string& name) {
    for (const study::Dataset& dataset : study.datasets) {
        const int slot =
            name.starts_with(dataset.name + ".") ? dataset.composite.find(name.substr(dataset.name.size() + 1)) : -1;
        if (slot >= 0) return typeset_unit(dataset.composite.slots[slot].unit);
    }
    return name.starts_with("constants.") ? "SI" : "";
}

}  // namespace

BatchPane::BatchPane(Workspace& workspace)
    : QSplitter(Qt::Vertical),
      workspace_(workspace),
      model_(new BatchTable(workspace.batch(), this)),
      table_(new QTableView),
      figure_(new ChoiceBox("batch_figure", tr("What is plotted"))),
      plot_(new DrawnFigure) {
    table_->setModel(model_);
    style_as_table(*table_, "batch_table", tr("The files and their fits"));
    plot_->setAccessibleName(tr("Plot of a parameter against the file"));
    figure_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QPushButton* next = push_button("batch_next_doubt", tr("Next that failed"));
    next->setToolTip(tr("Selects the next file whose fit failed or did not converge"));
    auto* choice = new QHBoxLayout;
    choice->setContentsMargins(6, 3, 6, 3);
    choice->setSpacing(6);
    choice->addWidget(plain_label(tr("Plot")));
    choice->addWidget(figure_);
    choice->addStretch();
    choice->addWidget(next);
    auto* upper = new QVBoxLayout(new QWidget);
    upper->setContentsMargins({});
    upper->setSpacing(0);
    upper->addLayout(choice);
    upper->addWidget(plot_, 1);
    addWidget(upper->parentWidget());
    addWidget(table_);
    setSizes({550, 450});

    const auto next_doubt = [this] {
        const std::vector<study::ItemOutcome>& outcomes = workspace_.batch().outcomes();
        for (int step = 1; step <= std::ssize(outcomes); ++step) {
            const int row = (table_->currentIndex().row() + step) % static_cast<int>(outcomes.size());
            if (outcomes[row].status > study::ItemOutcome::Status::Converged) return row;
        }
        return -1;
    };
    connect(next, &QPushButton::clicked, this, [=, this] {
        table_->selectRow(next_doubt());
        table_->scrollTo(model_->index(table_->currentIndex().row(), 0), QAbstractItemView::PositionAtCenter);
        table_->setFocus();
    });
    connect(&workspace.batch(), &BatchRunner::advanced, this, [=, this] {
        refresh();
        next->setEnabled(next_doubt() >= 0);
    });
    connect(figure_, &QComboBox::activated, this, &BatchPane::redraw);
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
        const std::string before = workspace_.document().text();
        workspace_.open_item(index.row());
        if (workspace_.document().text() != before || !workspace_.batch().outcomes()[index.row()].figures.empty())
            Q_EMIT item_opened();
    });
}

void BatchPane::refresh() {
    if (model_->refresh()) {
        figure_->clear();
        for (const std::string& name : model_->figures()) figure_->addItem(model_->label_of(name));
        // A size says more than a scale.
        const auto size = std::ranges::find_if(
            model_->figures(), [&](const std::string& name) { return unit_of(workspace_.curves(), name) == "Å"; });
        figure_->setCurrentIndex(size != model_->figures().end() ? static_cast<int>(size - model_->figures().begin())
                                                                 : figure_->count() - 1);
    }
    table_->horizontalHeader()->setResizeContentsPrecision(60);
    table_->resizeColumnsToContents();
    redraw();
}

void BatchPane::redraw() {
    const int k = figure_->currentIndex();
    if (k < 0) return plot_->show_drawing({});
    const QString unit = unit_of(workspace_.curves(), model_->figures()[k]);
    const auto trend = std::make_shared<Trend>(
        Trend{workspace_.batch().batch(), figure_->currentText() + (unit.isEmpty() ? "" : " (" + unit + ")")});
    for (const study::ItemOutcome& outcome : workspace_.batch().outcomes()) {
        const bool is_there = k < std::ssize(outcome.figures);
        trend->values.append(is_there ? outcome.figures[k].value : NAN);
        trend->errors.append(is_there ? outcome.figures[k].error : NAN);
        trend->statuses.push_back(outcome.status);
    }
    plot_->show_drawing(
        {"batch", [trend](QCustomPlot& plot, const PlotColours& colours) { draw_trend(plot, *trend, colours); },
         [trend] { return trend_csv(*trend); }, workspace_.batch().count(study::ItemOutcome::Status::Diverges) > 0});
}

}  // namespace concord::ui
