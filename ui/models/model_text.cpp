#include "ui/models/model_text.hpp"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

#include "ui/editors/code_style.hpp"
#include "ui/workspace/device_words.hpp"

namespace concord::ui {
namespace {

class ModelHighlighter : public QSyntaxHighlighter {
public:
    explicit ModelHighlighter(QPlainTextEdit& editor) : QSyntaxHighlighter(editor.document()), editor_(editor) {}

protected:
    void highlightBlock(const QString& text) override {
        static const QRegularExpression token(
            R"re((#.*)|(""".*?(?:"""|$)|"[^"]*")|(\b\d+\.?\d*(?:[eE][-+]?\d+)?))re"
            R"re(|(\b(?:if|then|else|for|to|and|or|not|return)\b|^[a-z_]+(?= +[^=, ]))|(\b\w+(?=\()))re");
        constexpr std::array kinds{Token::Comment, Token::Unit, Token::Number, Token::Defined, Token::Function};
        const QString quotes = R"(""")";
        // A block's state is 1 when a long text goes on past it.
        const bool starts_in_text = previousBlockState() == 1;
        const QString line = starts_in_text ? quotes + text : text;
        const int shift = static_cast<int>(line.size() - text.size());
        setCurrentBlockState(0);
        for (auto matches = token.globalMatch(line); matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            const int start = std::max(static_cast<int>(match.capturedStart()) - shift, 0);
            setFormat(start, static_cast<int>(match.capturedEnd()) - shift - start,
                      format_of(kinds.at(match.lastCapturedIndex() - 1), editor_.palette()));
            if (match.captured().startsWith(quotes) && !match.captured().mid(3).endsWith(quotes))
                setCurrentBlockState(1);
        }
    }

private:
    const QWidget& editor_;
};

}  // namespace

ModelText::ModelText() : gutter_(new QWidget(this)) {
    setObjectName("model_text");
    setAccessibleName(tr("The model's file"));
    use_fixed_font(*this);
    setTabChangesFocus(true);
    new ModelHighlighter(*this);
    gutter_->setFixedWidth(fontMetrics().horizontalAdvance("0000") + 8);
    gutter_->installEventFilter(this);
    setViewportMargins(gutter_->width(), 0, 0, 0);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
}

void ModelText::mark(const std::optional<Message>& mistake) {
    marked_line_ = mistake ? mistake->line : 0;
    underline(*this, mistake);
    gutter_->update();
}

bool ModelText::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) paint_numbers();
    return QPlainTextEdit::eventFilter(watched, event);
}

void ModelText::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    gutter_->setGeometry(contentsRect());
}

void ModelText::paint_numbers() {
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), palette().window());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > gutter_->height()) break;
        const QRectF cell(0, top, gutter_->width(), fontMetrics().height());
        const bool is_marked = block.blockNumber() + 1 == marked_line_;
        if (is_marked) painter.fillRect(cell, alarm_colour(palette()));
        painter.setPen(palette().color(is_marked ? QPalette::Base : QPalette::PlaceholderText));
        painter.drawText(cell.adjusted(0, 0, -4, 0), Qt::AlignRight, QString::number(block.blockNumber() + 1));
    }
}

}  // namespace concord::ui
