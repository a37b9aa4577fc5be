#include "ui/editors/entry_field.hpp"

#include <QKeyEvent>

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

EntryField::EntryField(const QString& id, const QString& accessible_name, int characters, Commit commit)
    : commit_(std::move(commit)), characters_(characters) {
    setObjectName(id);
    setAccessibleName(accessible_name);
    connect(this, &QLineEdit::editingFinished, this, &EntryField::finish_editing);
}

QSize EntryField::sizeHint() const {
    return {fontMetrics().horizontalAdvance('0') * characters_ + 8, QLineEdit::sizeHint().height()};
}

void EntryField::show_value(const QString& text) {
    if (text == value_) return;
    value_ = text;
    restore();
}

void EntryField::restore() {
    setText(value_);
    setCursorPosition(0);
    mark({});
}

void EntryField::finish_editing() {
    // Only typing commits: the shown value is rounded, and passing through must not round the study's.
    if (!isModified()) return;
    setModified(false);
    const std::optional<Message> mistake = commit_(text().trimmed());
    if (mistake) {
        mark(mistake);
    } else {
        restore();
    }
}

void EntryField::mark(const std::optional<Message>& mistake) {
    setToolTip(mistake ? as_plain_text(mistake->text) : QString());
    setAccessibleDescription(mistake ? mistake->text : QString());
    if (has_mistake_ == mistake.has_value()) return;
    has_mistake_ = mistake.has_value();
    setStyleSheet(has_mistake_ ? "QLineEdit { border: 2px solid #d55e00; border-radius: 2px; }" : "");
}

bool EntryField::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        // With nothing typed, undo and redo belong to the study. With something typed, Escape belongs to the field.
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool is_being_edited = isModified() || has_mistake_;
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo) || key->key() == Qt::Key_Escape) {
            event->setAccepted(is_being_edited);
            return true;
        }
    }
    return QLineEdit::event(event);
}

void EntryField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) return restore();
    QLineEdit::keyPressEvent(event);
}

}  // namespace concord::ui
