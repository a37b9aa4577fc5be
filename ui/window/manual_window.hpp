// The manual's pages, which are built into the program, with a search through them all.
#pragma once

#include <QWidget>

class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace concord::ui {

class ManualWindow : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);
    /// Such as "docs/window.md#networks".
    void show_page(const QString& address);

private:
    void list_pages();
    void typeset();
    void scroll_to(const QString& heading);
    void find_next();

    QLineEdit* search_;
    QListWidget* pages_;
    QTextBrowser* text_;
    QString page_;
};

}  // namespace concord::ui
