#include "ui/network/highlighter.hpp"

#include <QRegularExpression>
#include <QWidget>

#include "core/network/model/model.hpp"
#include "ui/editors/code_style.hpp"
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
    const std::vector<std::string> functions = network::function_names();
    for (auto matches = token.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const auto is = [&](const char* kind) { return match.capturedLength(QString(kind)) > 0; };
        const std::string word = match.captured().toStdString();
        Token kind = Token::Other;
        if (is("comment") || is("flags")) {
            kind = Token::Comment;
        } else if (is("defined")) {
            kind = Token::Defined;
        } else if (is("number")) {
            kind = Token::Number;
        } else if (language::find_unit(word)) {
            kind = Token::Unit;
        } else if (std::count(functions.begin(), functions.end(), word) > 0) {
            kind = Token::Function;
        }
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                  format_of(kind, editor_.palette()));
    }
}

}  // namespace concord::ui
