// A test as it runs and when it has ended: progress, the table, the charts, the report. A timing shares its progress.
#pragma once

#include <QWidget>

#include "ui/devices/test_run.hpp"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTabWidget;

namespace concord::ui {

class CaseTable;
class SpeedPane;
class SummaryCharts;

class TestPane : public QWidget {
    Q_OBJECT

public:
    /// `controls` go at the start of its first row.
    TestPane(TestRun& run, SpeedPane* speed, const QList<QWidget*>& controls);
    void start(const verify::Plan& plan);
    void start_timing(const std::string& id, int threads, bool is_quick);
    void say(const QString& text, bool is_alarming);

private:
    QWidget* make_tabs();
    void show_progress(const std::vector<verify::Row>& rows, double part_done);
    void show_findings();
    QString outcome() const;
    void save_csv();
    void enable_buttons();

    TestRun& run_;
    SpeedPane* speed_;
    QTabWidget* tabs_;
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
