#include "ui/devices/test_pane.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QToolTip>
#include <QVBoxLayout>

#include "core/base/text.hpp"
#include "core/platform/files.hpp"
#include "core/verify/report.hpp"
#include "core/verify/verdicts.hpp"
#include "ui/devices/case_detail.hpp"
#include "ui/devices/case_table.hpp"
#include "ui/devices/speed_pane.hpp"
#include "ui/devices/summary_charts.hpp"
#include "ui/editors/controls.hpp"
#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using verify::Status;

constexpr int progress_steps = 1000;

}  // namespace

TestPane::TestPane(TestRun& run, SpeedPane* speed, const QList<QWidget*>& controls)
    : run_(run),
      speed_(speed),
      tabs_(new QTabWidget),
      cancel_(push_button("cancel_test", tr("Ca&ncel"))),
      progress_(new QProgressBar),
      status_(plain_label(tr("Test compares the highlighted device with the CPU, on every model and parameter."))),
      only_failures_(new QCheckBox(tr("Only &failures"))),
      copy_(push_button("copy_report", tr("Copy the &report"))),
      save_(push_button("save_csv", tr("&Save as CSV…"))),
      table_(new CaseTable),
      charts_(new SummaryCharts) {
    progress_->setRange(0, progress_steps);
    progress_->setFixedWidth(160);
    progress_->setAccessibleName(tr("Progress of the test"));
    status_->setObjectName("test_status");
    status_->setWordWrap(true);
    only_failures_->setObjectName("only_failures");

    auto* top = new QHBoxLayout;
    for (QWidget* widget : controls + QList<QWidget*>{cancel_, progress_}) top->addWidget(widget);
    top->addSpacing(6);
    top->addWidget(status_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(make_tabs(), 1);

    connect(&run, &TestRun::progressed, this, &TestPane::show_progress);
    connect(&run, &TestRun::finished, this, &TestPane::show_findings);
    connect(cancel_, &QPushButton::clicked, &run, &TestRun::cancel);
    connect(cancel_, &QPushButton::clicked, speed, &SpeedPane::cancel);
    connect(speed, &SpeedPane::progressed, this,
            [this](double part) { progress_->setValue(static_cast<int>(part * progress_steps)); });
    connect(speed, &SpeedPane::finished, this, [this](const QString& text, bool has_failed) {
        say(text, has_failed);
        enable_buttons();
    });
    connect(only_failures_, &QCheckBox::toggled, table_, &CaseTable::show_only_failures);
    connect(save_, &QPushButton::clicked, this, &TestPane::save_csv);
    connect(copy_, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(from_utf8(verify::findings_report(run_.plan(), run_.findings())));
        QToolTip::showText(copy_->mapToGlobal(copy_->rect().bottomLeft()), tr("Copied"), this);
    });
    enable_buttons();
}

QWidget* TestPane::make_tabs() {
    auto* detail = new CaseDetail;
    connect(table_, &CaseTable::selected, detail, &CaseDetail::show_row);
    auto* cases = new QSplitter;
    cases->setContentsMargins(4, 4, 4, 4);
    cases->addWidget(table_);
    cases->addWidget(detail);
    cases->setChildrenCollapsible(false);
    cases->setSizes({740, 420});

    auto* corner = new QWidget;
    auto* actions = new QHBoxLayout(corner);
    actions->setContentsMargins(0, 0, 0, 2);
    for (QWidget* widget : QList<QWidget*>{only_failures_, copy_, save_}) actions->addWidget(widget);
    tabs_->addTab(cases, tr("C&ases"));
    tabs_->addTab(charts_, tr("C&harts"));
    tabs_->addTab(speed_, tr("Spee&d"));
    tabs_->setCornerWidget(corner);
    connect(tabs_, &QTabWidget::currentChanged, this, [this] {
        for (QWidget* widget : QList<QWidget*>{only_failures_, copy_, save_})
            widget->setVisible(tabs_->currentWidget() != speed_);
    });
    return tabs_;
}

void TestPane::start_timing(const std::string& id, int threads, bool is_quick) {
    speed_->start({.id = id, .threads = threads}, is_quick);
    tabs_->setCurrentWidget(speed_);
    progress_->setValue(0);
    say(tr("Timing %1. Other programs that are busy will spoil the figures.").arg(from_utf8(id)), false);
    enable_buttons();
    cancel_->setFocus();
}

void TestPane::start(const verify::Plan& plan) {
    if (tabs_->currentWidget() == speed_) tabs_->setCurrentIndex(0);
    table_->clear();
    only_failures_->setChecked(false);
    charts_->show_findings({});
    run_.start(plan);
    show_progress({}, 0);
    enable_buttons();
    cancel_->setFocus();
}

void TestPane::show_progress(const std::vector<verify::Row>& rows, double part_done) {
    table_->append(rows);
    progress_->setValue(static_cast<int>(part_done * progress_steps));
    const std::vector<verify::Row>& all = table_->rows();
    const auto failures = std::count_if(all.begin(), all.end(), [](auto& row) { return row.status == Status::Fail; });
    say(tr("Testing %1: %2 cases so far, %3 failed").arg(from_utf8(run_.plan().device)).arg(all.size()).arg(failures),
        failures > 0);
}

void TestPane::show_findings() {
    const verify::Findings& findings = run_.findings();
    const bool has_failed = findings.count(Status::Fail) > 0;
    table_->clear();
    only_failures_->setChecked(has_failed);
    table_->append(findings.rows);
    table_->scrollToTop();
    table_->select_telling_failure();
    charts_->show_findings(findings);
    say((outcome() + " " + as_sentence(run_.error())).trimmed(), has_failed || !run_.error().isEmpty());
    enable_buttons();
}

QString TestPane::outcome() const {
    const verify::Findings& findings = run_.findings();
    const QString device = from_utf8(findings.device.id);
    const std::size_t passed = findings.count(Status::Pass);
    if (const std::size_t failed = findings.count(Status::Fail); failed > 0)
        return tr("%1 diverges from the CPU: %2 of %3 cases failed.").arg(device).arg(failed).arg(findings.rows.size());
    if (findings.was_stopped)
        return tr("The test of %1 was cancelled after %2 cases, with no verdict.").arg(device).arg(passed);
    if (findings.lacked_memory)
        return tr("%1 ran out of memory. Close other programs that use it, and test again.").arg(device);
    if (findings.rows.empty()) return {};

    if (run_.plan().is_of_study())
        return tr("%1 agrees with %2 on this study: %3 cases passed.")
            .arg(device, from_utf8(findings.reference.id))
            .arg(passed);

    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (const device::Precision precision : findings.precisions) {
        if (verdicts.find(findings.device, precision).needs_whole_suite)
            return tr("%1 passed, but it once failed cases that only the whole suite has. Run that to clear it.")
                .arg(device);
    }
    const std::vector<std::string> coarse = verify::models_needing_double(findings);
    return tr("%1 agrees with %2: %3 cases passed in %4 s.")
               .arg(device, from_utf8(findings.reference.id))
               .arg(passed)
               .arg(findings.seconds, 0, 'f', 0) +
           (coarse.empty()
                ? ""
                : " " + tr("These models will run in double precision: %1.").arg(from_utf8(join(coarse, ", "))));
}

void TestPane::say(const QString& text, bool is_alarming) {
    QPalette colours = palette();
    if (is_alarming) colours.setColor(QPalette::WindowText, alarm_colour(colours));
    status_->setPalette(colours);
    status_->setText(text);
}

void TestPane::save_csv() {
    QFileDialog dialog(this, tr("Save the table"), {}, tr("CSV (*.csv)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("csv");
    dialog.selectFile(from_utf8(run_.findings().device.id).replace(':', '-') + "-test.csv");
    if (dialog.exec() != QDialog::Accepted) return;
    try {
        write_file(to_path(dialog.selectedFiles().front()), verify::findings_csv(run_.findings().rows));
    } catch (const ComputeError& error) {
        say(as_sentence(from_utf8(error.what())), true);
    }
}

void TestPane::enable_buttons() {
    cancel_->setVisible(run_.is_running() || speed_->is_running());
    progress_->setVisible(run_.is_running() || speed_->is_running());
    for (QPushButton* button : {copy_, save_}) button->setEnabled(!run_.findings().rows.empty());
}

}  // namespace concord::ui
