#include "ui/window/manual_window.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QResource>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace concord::ui {
namespace {

constexpr int picture_width = 760;

QString page_text(const QString& page) {
    return QResource(":/" + page).uncompressedData();
}

/// Each page's title and path, in the order of the README's table.
std::vector<std::pair<QString, QString>> manual_pages() {
    std::vector<std::pair<QString, QString>> pages{{"Concord", "README.md"}};
    static const QRegularExpression row(R"(\n\| \[(.*?)\]\((docs/.*?)\))");
    for (const QRegularExpressionMatch& match : row.globalMatch(page_text("README.md")))
        pages.emplace_back(match.captured(1), match.captured(2));
    return pages;
}

QString anchor_of(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

}  // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QWidget(parent, Qt::Window), search_(new QLineEdit), pages_(new QListWidget), text_(new QTextBrowser) {
    setObjectName("manual_window");
    setWindowTitle(tr("Concord's manual"));
    resize(1080, 680);
    search_->setObjectName("manual_search");
    search_->setPlaceholderText(tr("Search; Enter finds the next"));
    search_->setAccessibleName(tr("Search the manual"));
    search_->setClearButtonEnabled(true);
    pages_->setAccessibleName(tr("Pages"));
    pages_->setSpacing(2);
    text_->setObjectName("manual_text");
    text_->setAccessibleName(tr("The page"));
    text_->setOpenLinks(false);
    auto* grid = new QGridLayout(this);
    grid->addWidget(search_, 0, 0);
    grid->addWidget(pages_, 1, 0);
    grid->addWidget(text_, 0, 1, 2, 1);
    grid->setColumnStretch(1, 1);
    for (QWidget* side : std::array<QWidget*, 2>{search_, pages_}) side->setFixedWidth(230);

    connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item != nullptr) show_page(item->data(Qt::UserRole).toString());
    });
    connect(search_, &QLineEdit::textChanged, this, &ManualWindow::list_pages);
    connect(search_, &QLineEdit::returnPressed, this, &ManualWindow::find_next);
    connect(text_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (!link.isRelative()) return static_cast<void>(QDesktopServices::openUrl(link));
        const QString path =
            link.path().isEmpty() ? page_ : QDir::cleanPath(QFileInfo(page_).path() + "/" + link.path());
        if (QResource(":/" + path).isValid()) show_page(path + "#" + link.fragment());
    });
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_, qOverload<>(&QWidget::setFocus));
    connect(new QShortcut(QKeySequence::Cancel, this), &QShortcut::activated, this, &QWidget::close);
    list_pages();
}

void ManualWindow::list_pages() {
    {
        const QSignalBlocker quiet(pages_);
        pages_->clear();
        for (const auto& [title, path] : manual_pages()) {
            if (!page_text(path).contains(search_->text(), Qt::CaseInsensitive)) continue;
            auto* item = new QListWidgetItem(title, pages_);
            item->setData(Qt::UserRole, path);
            if (path == page_) pages_->setCurrentItem(item);
        }
    }
    if (search_->text().isEmpty()) return;
    if (pages_->currentRow() < 0) pages_->setCurrentRow(0);
    text_->moveCursor(QTextCursor::Start);
    text_->find(search_->text());
}

void ManualWindow::find_next() {
    if (text_->find(search_->text()) || pages_->count() == 0) return;
    show_page(pages_->item((pages_->currentRow() + 1) % pages_->count())->data(Qt::UserRole).toString());
}

void ManualWindow::show_page(const QString& address) {
    page_ = address.section('#', 0, 0);
    text_->setSearchPaths({":/" + QFileInfo(page_).path()});
    text_->setMarkdown(page_text(page_));
    typeset();
    const QSignalBlocker quiet(pages_);
    for (int row = 0; row < pages_->count(); ++row) {
        if (pages_->item(row)->data(Qt::UserRole) == page_) pages_->setCurrentRow(row);
    }
    if (!search_->text().isEmpty()) text_->find(search_->text());
    scroll_to(address.section('#', 1));
}

void ManualWindow::typeset() {
    QTextDocument& document = *text_->document();
    document.setDocumentMargin(16);
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr) continue;
        QTextTableFormat format = table->format();
        format.setBorderCollapse(true);
        format.setBorder(1);
        format.setBorderBrush(palette().mid());
        format.setCellPadding(4);
        format.setBottomMargin(10);
        table->setFormat(format);
    }
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) format.setTopMargin(18);
        if (format.nonBreakableLines() || format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(palette().alternateBase());
            format.setNonBreakableLines(false);
        }
        QTextCursor(block).setBlockFormat(format);
        if (!block.text().startsWith(QChar::ObjectReplacementCharacter)) continue;
        QTextCursor picture(block);
        picture.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        const QString name = picture.charFormat().toImageFormat().name();
        QImage image = QImage(text_->searchPaths().at(0) + "/" + name)
                           .scaledToWidth(qRound(picture_width * devicePixelRatioF()), Qt::SmoothTransformation);
        image.setDevicePixelRatio(devicePixelRatioF());
        document.addResource(QTextDocument::ImageResource, name, image);
    }
    cursor.endEditBlock();
}

void ManualWindow::scroll_to(const QString& heading) {
    for (QTextBlock block = text_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || anchor_of(block.text()) != heading) continue;
        text_->setTextCursor(QTextCursor(block));
        text_->verticalScrollBar()->setValue(text_->verticalScrollBar()->value() + text_->cursorRect().top() - 8);
        return;
    }
}

}  // namespace concord::ui
