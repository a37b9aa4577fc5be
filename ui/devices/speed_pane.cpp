#include "ui/devices/speed_pane.hpp"

#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "core/base/text.hpp"
#include "core/bench/summary.hpp"
#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

SpeedPane::SpeedPane(device::DeviceCatalogue catalogue)
    : catalogue_(std::move(catalogue)),
      advice_(plain_label({})),
      rates_(quiet_label(
          tr("Time runs each kind of work on the highlighted device and on the CPU, and tunes a GPU for it."))),
      table_(new QTreeWidget) {
    QFont bold = advice_->font();
    bold.setBold(true);
    advice_->setFont(bold);
    advice_->setObjectName("advice");
    advice_->hide();
    for (QLabel* label : {advice_, rates_}) label->setWordWrap(true);
    table_->setObjectName("timings");
    table_->setAccessibleName(tr("Timings"));
    table_->setRootIsDecorated(false);
    table_->setAlternatingRowColors(true);
    table_->setStyleSheet("QTreeView::item { padding: 2px 12px 2px 2px; }");
    table_->setHeaderHidden(true);
    table_->header()->setStretchLastSection(false);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(advice_);
    layout->addWidget(rates_);
    layout->addWidget(table_, 1);
}

void SpeedPane::start(const DeviceChoice& choice, bool is_quick) {
    if (std::exchange(is_running_, true)) return;
    stop_ = false;
    thread_ = std::async(std::launch::async, &SpeedPane::work, this, choice, is_quick);
}

void SpeedPane::work(const DeviceChoice& choice, bool is_quick) {
    std::optional<bench::Report> report;
    QString outcome = tr("%1 has been timed.").arg(from_utf8(choice.id));
    bool has_failed = false;
    try {
        const study::OpenedDevice opened(catalogue_, choice, &stop_);
        const study::Target target = opened.target(choice);
        const auto cpu = choice.id == DeviceChoice().id ? nullptr : catalogue_.open(DeviceChoice().id, choice.threads);
        const auto on_progress = [this](double part) {
            QMetaObject::invokeMethod(this, [this, part] { Q_EMIT progressed(part); });
        };
        report = bench::run_bench(target.device, cpu ? *cpu : target.device, {is_quick}, target.verdicts,
                                  {&stop_, on_progress});
        for (const std::string& warning : report->warnings) outcome += " " + as_sentence(from_core(warning));
    } catch (const Stopped&) {
        outcome = tr("The timing of %1 was cancelled.").arg(from_utf8(choice.id));
    } catch (const std::exception& error) {
        outcome = as_sentence(from_core(error.what()));
        has_failed = true;
    }
    QMetaObject::invokeMethod(this, [=, this] {
        if (report) show_report(*report);
        is_running_ = false;
        Q_EMIT finished(outcome, has_failed);
    });
}

void SpeedPane::show_report(const bench::Report& report) {
    constexpr int first_figure = 3;
    advice_->setText(from_core(bench::advice(report)));
    advice_->show();
    rates_->setText(from_core(join(bench::describe_rates(report), " ")));
    const std::vector<std::vector<std::string>> rows = bench::table_of(report);
    table_->clear();
    table_->setColumnCount(static_cast<int>(rows[0].size()));
    for (const std::vector<std::string>& row : rows) {
        const bool is_heading = &row == rows.data();
        QTreeWidgetItem* item = is_heading ? table_->headerItem() : new QTreeWidgetItem(table_);
        for (int column = 0; column < std::ssize(row); ++column) {
            QString text = from_core(row[column]).replace(" us", " µs");
            const bool is_id = row[column] == report.device.id || row[column] == report.cpu.id;
            if ((is_heading && !is_id) || column == 0) text[0] = text[0].toUpper();
            item->setText(column, text);
            if (column >= first_figure) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
    }
    table_->setHeaderHidden(false);
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
}

}  // namespace concord::ui
