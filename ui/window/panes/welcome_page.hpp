// What the window shows with nothing open: a place to drop data, the examples, and recent studies.
#pragma once

#include <QWidget>

#include "ui/window/files/file_actions.hpp"

class QLabel;
class QListWidget;

namespace concord::ui {

class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage(Workspace& workspace, FileActions& files);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QListWidget* recent_;
    QLabel* problem_;
};

}  // namespace concord::ui
