// The selected dataset's plot, or several side by side, under the choice of axes.
#pragma once

#include <QWidget>

#include "ui/plots/plot_export.hpp"
#include "ui/workspace/workspace.hpp"

class QCheckBox;
class QDoubleSpinBox;
class QGridLayout;
class QTabBar;

namespace concord::ui {

class DatasetPlot;

class PlotPane : public QWidget {
    Q_OBJECT

public:
    explicit PlotPane(Workspace& workspace);
    /// That of the selected dataset.
    DatasetPlot& plot() const { return *plots_[current_]; }
    Panels shown_plots() const;

private:
    QLayout* top_row();
    QWidget* sector_row();
    void add_plot();
    void refresh();
    void refresh_controls();
    void restyle(const std::function<void(study::FigureStyle&)>& change);

    Workspace& workspace_;
    QTabBar* axes_;
    QCheckBox* parts_;
    QCheckBox* side_by_side_;
    QCheckBox* sector_alone_;
    std::array<QDoubleSpinBox*, 2> sector_;
    QGridLayout* grid_;
    std::vector<DatasetPlot*> plots_;
    /// The first plot's dataset, and the selected one's plot.
    int first_ = 0;
    int current_ = 0;
    int gesture_ = 0;
};

}  // namespace concord::ui
