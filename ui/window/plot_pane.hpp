// The selected dataset's plot, with the choice of axes above it.
#pragma once

#include <QWidget>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

class DatasetPlot;

class PlotPane : public QWidget {
    Q_OBJECT

public:
    explicit PlotPane(Workspace& workspace);
    const DatasetPlot& plot() const { return *plot_; }

private:
    DatasetPlot* plot_;
};

}  // namespace concord::ui
