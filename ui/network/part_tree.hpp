// The network's parts by name.
#pragma once

#include <QTreeWidget>

#include "ui/workspace/network_editing.hpp"

namespace concord::ui {

class PartTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit PartTree(NetworkEditing& editing);

private:
    void refresh();

    NetworkEditing& editing_;
    std::vector<FieldPath> paths_;
    std::map<FieldPath, QTreeWidgetItem*> items_;
};

}  // namespace concord::ui
