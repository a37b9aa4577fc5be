// One case: what went wrong, the parameter at fault, both curves, and their difference.
#pragma once

#include <QWidget>

#include "core/verify/row.hpp"

class QCustomPlot;
class QLabel;

namespace concord::ui {

class CaseDetail : public QWidget {
    Q_OBJECT

public:
    CaseDetail();
    /// Null for none.
    void show_row(const verify::Row* row);

private:
    QLabel* heading_;
    QLabel* note_;
    QLabel* values_;
    QCustomPlot* plot_;
};

}  // namespace concord::ui
