// A test as it runs and when it has ended: progress, the table, the charts, the report.
#pragma once

#include <QWidget>

#include "ui/devices/test_run.hpp"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace concord::ui {

class CaseTable;
class SummaryCharts;

class TestPane : public QWidget {
    Q_OBJECT

public:
    /// `controls` go at the start of its first row.
    TestPane(TestRun& run, const QList<QWidget*>& controls);
    void start(const verify::Plan& plan);
    void say(const QString& text, bool is_alarming);

private:
    QWidget* make_tabs();
    void show_progress(const std::vector<verify::Row>& rows, double part_done);
    void show_findings();
    QString outcome() const;
    void save_csv();
    void enable_buttons();

    TestRun& run_;
    QPushButton* cancel_;
    QProgressBar* progress_;
    QLabel* status_;
    QCheckBox* only_failures_;
    QPushButton* copy_;
    QPushButton* save_;
    CaseTable* table_;
    SummaryCharts* charts_;
};

}  // namespace concord::ui
