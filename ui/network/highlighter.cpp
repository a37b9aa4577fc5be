#include "ui/network/highlighter.hpp"

#include <QRegularExpression>
#include <QWidget>

#include "core/network/model/model.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

QStringList built_in_words() {
    QStringList words{"unless refractory", "constant",     "constant over dt", "shared", "summed",
                      "event-driven",      "clock-driven", "boolean",          "integer"};
    for (const auto& names : {network::function_names(), language::common_unit_names()}) {
        for (const std::string& name : names) words.append(from_utf8(name));
    }
    return words;
}

void Highlighter::highlightBlock(const QString& text) {
    static const QRegularExpression token(
        R"((?<comment>#.*)|(?<flags>\((unless refractory|constant( over dt)?|shared|summed|(event|clock)-driven|[ ,])+\)))"
        R"(|(?<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)|(?<defined>^\s*(d\w+/dt|[A-Za-z_]\w*)(?=\s*(:|[-+*/]?=(?!=))))|(?<name>[A-Za-z_]\w*))");
    const bool is_light = editor_.palette().color(QPalette::Base).lightness() > 127;
    const std::vector<std::string> functions = network::function_names();
    for (auto matches = token.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const auto is = [&](const char* kind) { return match.capturedLength(QString(kind)) > 0; };
        const std::string word = match.captured().toStdString();
        QTextCharFormat format;
        if (is("comment") || is("flags")) {
            format.setForeground(editor_.palette().color(QPalette::PlaceholderText));
            format.setFontItalic(true);
        } else if (is("defined")) {
            format.setFontWeight(QFont::Bold);
        } else if (is("number")) {
            format.setForeground(QColor(is_light ? "#0060A0" : "#7CC4F0"));
        } else if (language::find_unit(word)) {
            format.setForeground(QColor(is_light ? "#00785A" : "#4FD0A8"));
        } else if (std::count(functions.begin(), functions.end(), word) > 0) {
            format.setForeground(QColor(is_light ? "#9A3C78" : "#E6A0C8"));
        }
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), format);
    }
}

}  // namespace concord::ui
