// The parameters of the selected dataset.
#pragma once

#include <QWidget>

#include "ui/editors/parameter_row.hpp"

class QToolButton;

namespace concord::ui {

/// Serves the dataset and model that are selected when it is made.
class ParameterTable : public QWidget {
    Q_OBJECT

public:
    explicit ParameterTable(Workspace& workspace);

    void refresh();
    void focus(int slot);

private:
    QToolButton* add_opener(int slot);

    Workspace& workspace_;
    /// By slot.
    std::map<int, ParameterRow*> rows_;
    std::map<int, QToolButton*> openers_;
};

}  // namespace concord::ui
