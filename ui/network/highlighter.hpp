// Colours equations and statements, and knows the words that they may use.
#pragma once

#include <QSyntaxHighlighter>

namespace concord::ui {

/// Functions, units and flags.
QStringList built_in_words();

class Highlighter : public QSyntaxHighlighter {
public:
    Highlighter(QTextDocument* document, const QWidget& editor) : QSyntaxHighlighter(document), editor_(editor) {}

protected:
    void highlightBlock(const QString& text) override;

private:
    const QWidget& editor_;
};

}  // namespace concord::ui
