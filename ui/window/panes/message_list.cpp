#include "ui/window/panes/message_list.hpp"

#include "ui/window/appearance/icons.hpp"

namespace concord::ui {

MessageList::MessageList(Workspace& workspace) {
    setObjectName("messages");
    setAccessibleName(tr("Messages"));
    setFrameShape(NoFrame);
    setWordWrap(true);
    setSpacing(2);
    setResizeMode(Adjust);
    setTextElideMode(Qt::ElideNone);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    connect(&workspace, &Workspace::changed, this, [this, &workspace] { show_messages(workspace.messages()); });
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(this, signal, this, [this](const QListWidgetItem* item) { Q_EMIT chosen(shown_.at(row(item)).field); });
    }
}

void MessageList::show_messages(std::vector<Message> messages) {
    if (messages == shown_) return;
    shown_ = std::move(messages);
    clear();
    constexpr std::array icons = {Icon::Note, Icon::Warning, Icon::Error};
    for (const Message& message : shown_)
        addItem(new QListWidgetItem(icon(icons.at(static_cast<int>(message.level))), message.text));
}

}  // namespace concord::ui
