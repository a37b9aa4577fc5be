// A text field that keeps and marks a mistake, so that it can be mended where it was typed.
#pragma once

#include <QLineEdit>

#include "ui/workspace/message.hpp"

namespace concord::ui {

class EntryField : public QLineEdit {
    Q_OBJECT

public:
    /// `commit` gets what was typed, on Enter or on leaving the field, and returns any mistake.
    using Commit = std::function<std::optional<Message>(const QString&)>;
    EntryField(const QString& id, const QString& accessible_name, int characters, Commit commit);

    /// Shows the study's value. Typing in progress, or a mistake, stays until that value changes.
    void show_value(const QString& text);
    /// Commits what has been typed, if anything.
    void finish_editing();
    bool has_mistake() const { return has_mistake_; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void restore();
    void mark(const std::optional<Message>& mistake);

    Commit commit_;
    int characters_;
    QString value_;
    bool has_mistake_ = false;
};

}  // namespace concord::ui
