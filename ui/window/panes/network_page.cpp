#include "ui/window/panes/network_page.hpp"

#include <QTabWidget>

#include "ui/fits/fit_panes.hpp"
#include "ui/layers/layer_pane.hpp"
#include "ui/monitors/monitor_pane.hpp"
#include "ui/network/diagram.hpp"
#include "ui/network/diagram_pane.hpp"
#include "ui/network/part_panel.hpp"
#include "ui/network/part_tree.hpp"
#include "ui/window/panes/message_list.hpp"
#include "ui/window/panes/study_tree.hpp"

namespace concord::ui {

NetworkPage::NetworkPage(Workspace& workspace)
    : tabs_(new QTabWidget), monitors_(new MonitorPane(workspace)), layers_(new LayerPane(workspace)) {
    auto* tree = new PartTree(workspace.editing());
    auto* diagram = new DiagramPane(workspace.editing());
    auto* panel = new PartPanel(workspace.editing());
    auto* messages = new MessageList(workspace);
    messages->setObjectName("network_messages");
    part_views_ = {tree, &diagram->diagram()};
    tabs_->setObjectName("network_tabs");
    tabs_->setDocumentMode(true);
    tabs_->addTab(diagram, tr("&Diagram"));
    tabs_->addTab(monitors_, tr("M&onitors"));
    tabs_->addTab(layers_, tr("&Layers"));
    fit_panes_ = new FitPanes(workspace, *tabs_, true);
    auto* middle = new QSplitter(Qt::Vertical);
    middle->addWidget(tabs_);
    middle->addWidget(messages);
    middle->setStretchFactor(0, 1);
    middle->setChildrenCollapsible(false);
    middle->setSizes({1000, 50});
    auto* history = new StudyTree(workspace);
    history->setObjectName("network_history");
    history->hide();
    auto* left = new QSplitter(Qt::Vertical);
    left->addWidget(tree);
    left->addWidget(history);
    left->setSizes({700, 300});
    connect(&workspace, &Workspace::changed, history,
            [history, &workspace] { history->setVisible(!workspace.fits().all().empty()); });
    addWidget(left);
    addWidget(middle);
    addWidget(panel);
    setStretchFactor(1, 1);
    setChildrenCollapsible(false);
    setSizes({150, 690, 500});

    connect(messages, &MessageList::chosen, panel, &PartPanel::lead_to);
    connect(&workspace.document(), &UndoableDocument::replaced, this, [this] { tabs_->setCurrentIndex(0); });
    connect(&workspace.runner(), &NetworkRunner::changed, this, [this, &workspace] {
        if (workspace.runner().phase() != NetworkRunner::Phase::Building || tabs_->currentIndex() > 0) return;
        tabs_->setCurrentWidget(tabs_->isTabVisible(tabs_->indexOf(layers_)) ? static_cast<QWidget*>(layers_)
                                                                             : monitors_);
    });
    connect(&workspace.editing(), &NetworkEditing::changed, this, [this, &workspace] {
        const study::NetworkStudy* network = workspace.editing().network();
        const bool has_layers = network != nullptr && !network->description.layers.empty();
        if (has_layers != tabs_->isTabVisible(tabs_->indexOf(layers_)))
            tabs_->setTabVisible(tabs_->indexOf(layers_), has_layers);
    });
}

Figure* NetworkPage::figure() const {
    if (tabs_->currentWidget() == layers_ || monitors_->current() == nullptr) return layers_->current();
    return monitors_->current();
}

void NetworkPage::add_part_action(QAction* action) {
    for (QWidget* view : part_views_) {
        view->addAction(action);
        view->setContextMenuPolicy(Qt::ActionsContextMenu);
    }
}

}  // namespace concord::ui
