#include "ui/window/files/study_watcher.hpp"

#include <QApplication>

#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

StudyWatcher::StudyWatcher(Workspace& workspace, QWidget& window) : workspace_(workspace), window_(window) {
    rest_.setSingleShot(true);
    rest_.setInterval(200);
    connect(&rest_, &QTimer::timeout, this, &StudyWatcher::look);
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        connect(&watcher_, signal, &rest_, qOverload<>(&QTimer::start));
    connect(&workspace, &Workspace::changed, this, [this] {
        if (watched_ == workspace_.document().path()) return;
        watched_ = workspace_.document().path();
        watch();
    });
}

// Most editors put a new file in the old one's place, which only its folder shows.
void StudyWatcher::watch() {
    if (const QStringList earlier = watcher_.files() + watcher_.directories(); !earlier.empty())
        watcher_.removePaths(earlier);
    if (!watched_.empty()) watcher_.addPaths({from_path(watched_), from_path(watched_.parent_path())});
}

void StudyWatcher::look() {
    if (workspace_.is_fitting() || QApplication::activeModalWidget() != nullptr) return rest_.start();
    watch();
    UndoableDocument& document = workspace_.document();
    const std::optional<std::string> text = document.outside_change();
    if (std::exchange(known_, text) == text || !text) return;
    const QString name = from_path(watched_.filename());
    if (document.is_modified() &&
        ask(&window_, tr("The study has changed"),
            tr("Another program has changed %1, and you have changes here too. If you load it, Undo brings yours back.")
                .arg(name),
            {tr("&Load it"), tr("&Keep mine")}) != 0)
        return;
    try {
        document.reload(*text);
        workspace_.notify(Message{Message::Level::Note, tr("Loaded what another program changed in %1.").arg(name)});
    } catch (const std::exception& error) {
        workspace_.notify(
            Message{Message::Level::Error,
                    tr("The file was changed, but has a mistake, so the window keeps the last good version. %1")
                        .arg(from_core(error.what()))});
    }
}

}  // namespace concord::ui
