// The diagram, with menus of what can be added above it, and the network's size below.
#pragma once

#include <QWidget>

#include "ui/workspace/network_editing.hpp"

class QLabel;
class QMenu;

namespace concord::ui {

class Diagram;

class DiagramPane : public QWidget {
    Q_OBJECT

public:
    explicit DiagramPane(NetworkEditing& editing);

    Diagram& diagram() const { return *diagram_; }

private:
    void offer(QMenu& menu, const std::vector<study::ReadyMade>& parts, const QString& otherwise);
    void offer_synapses(QMenu& menu, const study::NetworkPart& source, const study::NetworkPart& target);
    void offer_layers(QMenu& menu);
    void offer_targets(QMenu& menu);
    void refresh();

    NetworkEditing& editing_;
    Diagram* diagram_;
    QLabel* size_;
};

}  // namespace concord::ui
