// Each part's error against its tolerance, and the device's speed beside the CPU's.
#pragma once

#include <QWidget>

#include "core/verify/suite.hpp"

class QChartView;

namespace concord::ui {

class SummaryCharts : public QWidget {
    Q_OBJECT

public:
    SummaryCharts();
    void show_findings(const verify::Findings& findings);

private:
    QChartView* errors_;
    QChartView* speeds_;
};

}  // namespace concord::ui
