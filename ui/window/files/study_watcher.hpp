// Follows the open study's file while another program edits it.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

class StudyWatcher : public QObject {
    Q_OBJECT

public:
    StudyWatcher(Workspace& workspace, QWidget& window);

private:
    void watch();
    void look();

    Workspace& workspace_;
    QWidget& window_;
    QFileSystemWatcher watcher_;
    std::filesystem::path watched_;
    /// The user has been told of this text already.
    std::optional<std::string> known_;
    /// An editor saves in several steps.
    QTimer rest_;
};

}  // namespace concord::ui
