#include "ui/editors/controls.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMessageBox>
#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/io/text/csv.hpp"
#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

QLabel* plain_label(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* quiet_label(const QString& text) {
    QLabel* label = plain_label(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* heading_label(const QString& text) {
    QLabel* label = plain_label(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    return label;
}

QLabel* alarm_label() {
    class AlarmLabel : public QLabel {
        void paintEvent(QPaintEvent* /*event*/) override {
            QPainter painter(this);
            painter.setPen(alarm_colour(palette()));
            painter.drawText(contentsRect().adjusted(std::max(indent(), 0), 0, 0, 0),
                             Qt::TextWordWrap | Qt::AlignVCenter, text());
        }
    };
    QLabel* label = new AlarmLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->hide();
    return label;
}

void style_as_outline(QTreeWidget& tree, const QString& id, const QString& accessible_name) {
    tree.setObjectName(id);
    tree.setAccessibleName(accessible_name);
    tree.setHeaderHidden(true);
    tree.setRootIsDecorated(false);
    tree.setItemsExpandable(false);
    tree.setIndentation(10);
    tree.setFrameShape(QFrame::NoFrame);
    tree.setContextMenuPolicy(Qt::ActionsContextMenu);
    tree.setStyleSheet("QTreeView::item { padding: 3px; }");
}

QTreeWidgetItem* add_outline_heading(QTreeWidget& tree, const QString& text) {
    auto* heading = new QTreeWidgetItem(&tree, {text});
    QFont bold = tree.font();
    bold.setBold(true);
    heading->setFont(0, bold);
    heading->setFlags(Qt::ItemIsEnabled);
    heading->setExpanded(true);
    return heading;
}

void style_as_table(QTableView& table, const QString& id, const QString& accessible_name) {
    table.setObjectName(id);
    table.setAccessibleName(accessible_name);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setTabKeyNavigation(false);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setAlternatingRowColors(true);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 6);
    table.horizontalHeader()->setStretchLastSection(true);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    auto* copy = new QAction(QObject::tr("&Copy"), &table);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    table.addAction(copy);
    table.setContextMenuPolicy(Qt::ActionsContextMenu);
    QObject::connect(copy, &QAction::triggered, &table, [&table] {
        QModelIndexList cells = table.selectionModel()->selectedIndexes();
        std::sort(cells.begin(), cells.end());
        QString text;
        for (const QModelIndex& cell : cells) {
            const QString shown = cell.data().toString().simplified();
            text += (read_number(shown) ? shown : from_utf8(io::text_cell(shown.toStdString()))) +
                    (cell.column() + 1 == table.model()->columnCount() ? '\n' : '\t');
        }
        QGuiApplication::clipboard()->setText(text);
    });
}

QPushButton* push_button(const QString& id, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(id);
    button->setAutoDefault(false);
    return button;
}

QDialogButtonBox* dialog_buttons(QDialog& dialog, const QString& accept) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    if (!accept.isEmpty()) buttons->button(QDialogButtonBox::Ok)->setText(accept);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

int ask(QWidget* parent, const QString& title, const QString& question, const QStringList& answers) {
    QMessageBox box(QMessageBox::Question, title, question, QMessageBox::NoButton, parent);
    box.setTextFormat(Qt::PlainText);
    QList<QPushButton*> buttons;
    for (const QString& answer : answers) {
        const bool is_last = buttons.size() + 1 == answers.size();
        buttons.append(box.addButton(answer, buttons.empty()
                                                 ? QMessageBox::AcceptRole
                                                 : (is_last ? QMessageBox::RejectRole : QMessageBox::DestructiveRole)));
    }
    box.setDefaultButton(buttons.front());
    box.setEscapeButton(buttons.back());
    box.exec();
    const qsizetype chosen = buttons.indexOf(box.clickedButton());
    return static_cast<int>(chosen < 0 ? buttons.size() - 1 : chosen);
}

double require_number(const QString& text) {
    const std::optional<double> number = read_number(text);
    if (!number || std::isnan(*number)) throw InputError(QObject::tr("'%1' is not a number").arg(text).toStdString());
    return *number;
}

ChoiceBox::ChoiceBox(const QString& id, const QString& accessible_name) {
    setObjectName(id);
    setAccessibleName(accessible_name);
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    setMaxVisibleItems(20);
}

void ChoiceBox::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) return QComboBox::wheelEvent(event);
    event->ignore();
}

Slider::Slider(const QString& id, const QString& accessible_name, int steps) : QSlider(Qt::Horizontal) {
    setObjectName(id);
    setAccessibleName(accessible_name);
    setFocusPolicy(Qt::StrongFocus);
    setRange(0, steps);
    setSingleStep(steps / 200);
    setPageStep(steps / 20);
    setMinimumWidth(70);
}

void Slider::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) return QSlider::wheelEvent(event);
    event->ignore();
}

}  // namespace concord::ui
