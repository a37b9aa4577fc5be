// What the editors of equations and of model files have in common.
#pragma once

#include <QPlainTextEdit>
#include <QTextEdit>
#include <optional>

#include "ui/workspace/message.hpp"

namespace concord::ui {

enum class Token { Other, Comment, Defined, Number, Unit, Function };
QTextCharFormat format_of(Token token, const QPalette& palette);

/// At the size of the editor's own.
void use_fixed_font(QPlainTextEdit& editor);

/// Underlines the word at the mistake's line and column, or with no column the whole line.
void underline(QPlainTextEdit& editor, const std::optional<Message>& mistake);

}  // namespace concord::ui
