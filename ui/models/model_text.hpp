// The text of a model file, with line numbers and highlighting.
#pragma once

#include <QPlainTextEdit>
#include <optional>

#include "ui/workspace/message.hpp"

namespace concord::ui {

class ModelText : public QPlainTextEdit {
public:
    ModelText();

    /// Also marks its line's number.
    void mark(const std::optional<Message>& mistake);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paint_numbers();

    QWidget* gutter_;
    int marked_line_ = 0;
};

}  // namespace concord::ui
