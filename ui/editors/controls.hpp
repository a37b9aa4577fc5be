// Small widgets that the editors share.
#pragma once

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTableView>
#include <QTreeWidget>

namespace concord::ui {

/// Never reads its text as markup, since names come from users' files.
QLabel* plain_label(const QString& text);
/// The same, in a softer colour.
QLabel* quiet_label(const QString& text);
QLabel* heading_label(const QString& text);
/// For a mistake, in a colour that follows the theme. It starts hidden.
QLabel* alarm_label();

/// A list under bold headings, which cannot be folded.
void style_as_outline(QTreeWidget& tree, const QString& id, const QString& accessible_name);
QTreeWidgetItem* add_outline_heading(QTreeWidget& tree, const QString& text);

/// Rows to read and select, which Copy takes as cells for a spreadsheet.
void style_as_table(QTableView& table, const QString& id, const QString& accessible_name);

/// Enter in a dialog leaves it alone.
QPushButton* push_button(const QString& id, const QString& text);

/// OK under another name, and Cancel, which close the dialog.
QDialogButtonBox* dialog_buttons(QDialog& dialog, const QString& accept = {});

/// A question in plain text. Gives the position of the answer; Enter takes the first, and Escape the last.
int ask(QWidget* parent, const QString& title, const QString& question, const QStringList& answers);

/// Throws InputError unless the text is a number.
double require_number(const QString& text);

/// The wheel turns these only once they have the focus, so that scrolling past them changes nothing.
class ChoiceBox : public QComboBox {
public:
    ChoiceBox(const QString& id, const QString& accessible_name);

protected:
    void wheelEvent(QWheelEvent* event) override;
};

class Slider : public QSlider {
public:
    Slider(const QString& id, const QString& accessible_name, int steps);

protected:
    void wheelEvent(QWheelEvent* event) override;
};

}  // namespace concord::ui
