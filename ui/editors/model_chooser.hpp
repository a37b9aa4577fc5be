// Picks the selected dataset's model and structure factor, and shows the model's formula.
#pragma once

#include <QWidget>

#include "ui/workspace/workspace.hpp"

class QComboBox;
class QLabel;

namespace concord::ui {

class ModelChooser : public QWidget {
    Q_OBJECT

public:
    explicit ModelChooser(Workspace& workspace);
    void refresh();

private:
    void choose();

    Workspace& workspace_;
    QComboBox* form_;
    QComboBox* structure_;
    QLabel* formula_;
    std::string shown_;
};

}  // namespace concord::ui
