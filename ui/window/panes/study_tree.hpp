// The window's left side: the datasets, and the fits so far.
#pragma once

#include <QTreeWidget>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

class StudyTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit StudyTree(Workspace& workspace);

private:
    void refresh();
    void go_back_to(const QTreeWidgetItem* item);

    Workspace& workspace_;
    QTreeWidgetItem* datasets_;
    QTreeWidgetItem* fits_;
};

}  // namespace concord::ui
