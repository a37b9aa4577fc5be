// The window's panes for a network: its parts; the diagram or the monitors, over the messages; and the form.
#pragma once

#include <QSplitter>

#include "ui/workspace/workspace.hpp"

class QTabWidget;

namespace concord::ui {

class MonitorPane;

class NetworkPage : public QSplitter {
    Q_OBJECT

public:
    explicit NetworkPage(Workspace& workspace);

    const MonitorPane& monitors() const { return *monitors_; }
    /// It is at hand in the tree and in the diagram.
    void add_part_action(QAction* action);

private:
    QTabWidget* tabs_;
    MonitorPane* monitors_;
    std::array<QWidget*, 2> part_views_{};
};

}  // namespace concord::ui
