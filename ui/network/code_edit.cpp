#include "ui/network/code_edit.hpp"

#include <QAbstractItemView>
#include <QCompleter>
#include <QRegularExpression>
#include <QStringListModel>
#include <QTextBlock>

#include "ui/editors/code_style.hpp"
#include "ui/network/highlighter.hpp"

namespace concord::ui {
namespace {

constexpr int most_lines = 18;
/// A longer text, which is a list of numbers, would make typing slow.
constexpr int length_limit = 20'000;

}  // namespace

CodeEdit::CodeEdit(const QString& id, const QString& accessible_name, bool is_one_line)
    : is_one_line_(is_one_line), words_(new QStringListModel(this)), completer_(new QCompleter(words_, this)) {
    setObjectName(id);
    setAccessibleName(accessible_name);
    use_fixed_font(*this);
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(3);
    new Highlighter(document(), *this);
    completer_->setWidget(this);
    completer_->popup()->setFont(font());
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
            [this](const QString& word) { insertPlainText(word.mid(word_being_typed().size())); });
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &CodeEdit::fit_height, Qt::QueuedConnection);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        // Highlighting counts as a change too.
        if (std::exchange(known_, toPlainText()) == known_) return;
        is_draft_ = true;
        Q_EMIT typed();
    });
    fit_height();
}

void CodeEdit::fit_height() {
    int lines = 0;
    for (QTextBlock block = document()->begin(); block.isValid() && lines <= most_lines; block = block.next()) {
        blockBoundingRect(block);  // lays it out
        lines += std::max(block.layout()->lineCount(), 1);
    }
    lines = std::max(lines, is_one_line_ ? 1 : 2);
    setVerticalScrollBarPolicy(lines > most_lines ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::min(lines, most_lines) * qCeil(QFontMetricsF(font()).lineSpacing()) + 12);
}

void CodeEdit::show_text(const QString& text, bool is_draft) {
    is_draft_ = is_draft;
    setReadOnly(text.size() > length_limit);
    const QString shown = isReadOnly() ? tr("%1… (too long to edit here; use a text editor)").arg(text.left(60)) : text;
    if (shown == known_) return;
    const QSignalBlocker quiet(this);
    setPlainText(shown);
    known_ = toPlainText();
    fit_height();
}

void CodeEdit::set_words(const QStringList& words) {
    if (words != words_->stringList()) words_->setStringList(words);
}

void CodeEdit::mark(const std::optional<Message>& mistake) {
    setAccessibleDescription(mistake ? mistake->text : QString());
    if (std::exchange(is_marked_, mistake.has_value()) != mistake.has_value())
        setStyleSheet(is_marked_ ? "QPlainTextEdit { border: 2px solid #d55e00; border-radius: 2px; }" : "");
    underline(*this, mistake);
}

QString CodeEdit::word_being_typed() const {
    static const QRegularExpression word(R"(\b[A-Za-z_]\w*$)");
    return word.match(textCursor().block().text().left(textCursor().positionInBlock())).captured();
}

void CodeEdit::offer_words(bool is_asked_for) {
    const QString start = word_being_typed();
    completer_->setCompletionPrefix(start);
    // A word that is whole must not hold up Enter.
    const bool helps = is_asked_for || (start.size() >= 2 && !words_->stringList().contains(start));
    if (!helps || completer_->completionCount() == 0) return completer_->popup()->hide();
    completer_->popup()->setCurrentIndex(completer_->completionModel()->index(0, 0));
    QRect below = cursorRect();
    below.setWidth(completer_->popup()->sizeHintForColumn(0) + 30);
    completer_->complete(below);
}

bool CodeEdit::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo) || key->key() == Qt::Key_Escape) {
            event->setAccepted(is_draft_);
            return true;
        }
    }
    if (auto* colours = findChild<QSyntaxHighlighter*>(); colours != nullptr && event->type() == QEvent::PaletteChange)
        colours->rehighlight();
    if (event->type() == QEvent::Resize) QMetaObject::invokeMethod(this, &CodeEdit::fit_height, Qt::QueuedConnection);
    return QPlainTextEdit::event(event);
}

void CodeEdit::keyPressEvent(QKeyEvent* event) {
    const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool has_control = event->modifiers().testFlag(Qt::ControlModifier);
    if (completer_->popup()->isVisible() && (is_enter || event->key() == Qt::Key_Tab || event->key() == Qt::Key_Escape))
        return event->ignore();
    if (event->key() == Qt::Key_Escape) return abandoned();
    if (is_enter && (is_one_line_ || has_control)) return finished();
    if (has_control && event->key() == Qt::Key_Space) return offer_words(true);
    QPlainTextEdit::keyPressEvent(event);
    if (!event->text().isEmpty() && !has_control) {
        offer_words(false);
    } else if (event->key() != Qt::Key_Shift) {
        completer_->popup()->hide();
    }
}

void CodeEdit::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason && is_draft_) Q_EMIT finished();
}

}  // namespace concord::ui
