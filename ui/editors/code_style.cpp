#include "ui/editors/code_style.hpp"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QTextBlock>

#include "ui/workspace/device_words.hpp"

namespace concord::ui {

QTextCharFormat format_of(Token token, const QPalette& palette) {
    const bool is_light = palette.color(QPalette::Base).lightness() > 127;
    QTextCharFormat format;
    switch (token) {
        case Token::Other: break;
        case Token::Comment:
            format.setForeground(palette.color(QPalette::PlaceholderText));
            format.setFontItalic(true);
            break;
        case Token::Defined: format.setFontWeight(QFont::Bold); break;
        case Token::Number: format.setForeground(QColor(is_light ? "#0060A0" : "#7CC4F0")); break;
        case Token::Unit: format.setForeground(QColor(is_light ? "#00785A" : "#4FD0A8")); break;
        case Token::Function: format.setForeground(QColor(is_light ? "#9A3C78" : "#E6A0C8")); break;
    }
    return format;
}

void use_fixed_font(QPlainTextEdit& editor) {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(editor.font().pointSizeF());
    editor.setFont(fixed);
}

void underline(QPlainTextEdit& editor, const std::optional<Message>& mistake) {
    const QTextBlock line = editor.document()->findBlockByNumber(mistake ? mistake->line - 1 : -1);
    if (!line.isValid()) return editor.setExtraSelections({});

    QTextEdit::ExtraSelection place{QTextCursor(line), {}};
    const int first = std::clamp(mistake->column - 1, 0, std::max(line.length() - 2, 0));
    static const QRegularExpression token(R"([\w.]+|\S)");
    const QRegularExpressionMatch match = token.match(line.text(), first);
    const bool is_whole = mistake->column <= 1 || !match.hasMatch();
    place.cursor.setPosition(line.position() + (is_whole ? 0 : static_cast<int>(match.capturedStart())));
    place.cursor.setPosition(line.position() + (is_whole ? line.length() - 1 : static_cast<int>(match.capturedEnd())),
                             QTextCursor::KeepAnchor);
    place.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    place.format.setUnderlineColor(alarm_colour(editor.palette()));
    place.format.setBackground(QColor(0xD5, 0x5E, 0x00, 50));
    editor.setExtraSelections({place});
}

}  // namespace concord::ui
