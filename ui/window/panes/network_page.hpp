// The window's panes for a network: its parts; the diagram, monitors or layers, over the messages; and the form.
#pragma once

#include <QSplitter>

#include "ui/workspace/workspace.hpp"

class QTabWidget;

namespace concord::ui {

class Figure;
class FitPanes;
class LayerPane;
class MonitorPane;

class NetworkPage : public QSplitter {
    Q_OBJECT

public:
    explicit NetworkPage(Workspace& workspace);

    const MonitorPane& monitors() const { return *monitors_; }
    const LayerPane& layers() const { return *layers_; }
    const FitPanes& fit_panes() const { return *fit_panes_; }
    /// The one that an export takes. Null without any.
    Figure* figure() const;
    /// It is at hand in the tree and in the diagram.
    void add_part_action(QAction* action);

private:
    QTabWidget* tabs_;
    MonitorPane* monitors_;
    LayerPane* layers_;
    FitPanes* fit_panes_ = nullptr;
    std::array<QWidget*, 2> part_views_{};
};

}  // namespace concord::ui
