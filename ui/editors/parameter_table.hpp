// The parameters of the selected dataset.
#pragma once

#include <QWidget>

#include "ui/editors/parameter_row.hpp"

class QToolButton;

namespace concord::ui {

class DistributionPlot;

/// Serves the dataset and model that are selected when it is made.
class ParameterTable : public QWidget {
    Q_OBJECT

public:
    explicit ParameterTable(Workspace& workspace);

    /// Those that act on the selected dataset's curve. When they change, so must the table.
    static std::vector<int> slots_to_show(const Workspace& workspace);

    void refresh();
    void focus(int slot);

private:
    QToolButton* add_opener(int slot);
    void add_magnetism(QGridLayout& grid);
    /// The button that folds a slot's row away, or null.
    QToolButton* opener_of(int slot) const;
    void show_open_rows();

    Workspace& workspace_;
    /// By slot.
    std::map<int, ParameterRow*> rows_;
    std::map<int, QToolButton*> openers_;
    std::map<int, DistributionPlot*> plots_;
    QToolButton* magnetism_ = nullptr;
};

}  // namespace concord::ui
