// A field for equations or a formula, with highlighting, completion, and a mistake underlined where it is.
#pragma once

#include <QPlainTextEdit>
#include <optional>

#include "ui/workspace/message.hpp"

class QCompleter;
class QStringListModel;

namespace concord::ui {

class CodeEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    /// It grows with its text. With one line, Enter finishes.
    CodeEdit(const QString& id, const QString& accessible_name, bool is_one_line);

    /// `is_draft`: the study does not have this text yet, so Undo and Escape belong to the field.
    void show_text(const QString& text, bool is_draft);
    void set_words(const QStringList& words);
    /// Its line and column count from 1, and are 0 for all.
    void mark(const std::optional<Message>& mistake);

Q_SIGNALS:
    void typed();
    void finished();
    void abandoned();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    QString word_being_typed() const;
    void offer_words(bool is_asked_for);
    void fit_height();

    bool is_one_line_;
    bool is_draft_ = false;
    bool is_marked_ = false;
    QString known_;
    QStringListModel* words_;
    QCompleter* completer_;
};

}  // namespace concord::ui
