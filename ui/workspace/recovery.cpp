#include "ui/workspace/recovery.hpp"

#include <QDir>
#include <QUuid>

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

constexpr int recovery_milliseconds = 500;

std::filesystem::path new_recovery_file() {
    const std::filesystem::path folder = user_folder(UserFolder::Data, "recovery");
    if (folder.empty()) return {};
    return folder / to_path(QUuid::createUuid().toString(QUuid::Id128) + ".history");
}

void remove_copy(const std::filesystem::path& file) {
    std::error_code missing;
    std::filesystem::remove(file, missing);
}

}  // namespace

Recovery::Recovery(Workspace& workspace)
    : workspace_(workspace), file_(new_recovery_file()), lock_(from_path(file_) + ".lock") {
    rest_.setSingleShot(true);
    rest_.setInterval(recovery_milliseconds);
    connect(&rest_, &QTimer::timeout, this, &Recovery::keep);
    const auto keep_soon = [this] {
        if (!file_.empty() && !rest_.isActive()) rest_.start();
    };
    const QUndoStack* edits = &workspace.document().undo_stack();
    connect(edits, &QUndoStack::indexChanged, this, keep_soon);
    connect(edits, &QUndoStack::cleanChanged, this, keep_soon);
    connect(&workspace, &Workspace::fitted, this, keep_soon);
    connect(&workspace.batch(), &BatchRunner::changed, this, keep_soon);
}

Recovery::~Recovery() {
    background_.reset();
    remove_copy(file_);
}

study::History Recovery::snapshot() {
    study::History history = workspace_.history();
    history.unsaved = workspace_.document().unsaved();
    if (!lock_.isLocked() && QDir().mkpath(from_path(file_.parent_path()))) lock_.tryLock();
    return history;
}

void Recovery::keep() {
    const auto warn = [this](const QString& cause) {
        if (std::exchange(has_warned_, true)) return;
        workspace_.notify(
            Message{Message::Level::Warning, tr("Unsaved work would not survive a crash: %1").arg(cause)});
    };
    try {
        const bool has_work = workspace_.is_open() && workspace_.document().is_modified();
        background_->submit(
            [warn, file = file_,
             history = has_work ? std::optional(snapshot()) : std::nullopt]() -> Background::Outcome {
                try {
                    history ? write_file(file, study::history_bytes(*history, file)) : remove_copy(file);
                    return nullptr;
                } catch (const std::exception& error) {
                    return [warn, cause = std::string(error.what())] { warn(from_core(cause)); };
                }
            },
            this);
    } catch (const InputError& error) {
        warn(from_core(error.what()));
    }
}

void Recovery::offer(const Question& ask) {
    if (file_.empty()) return;
    for (const QFileInfo& copy :
         QDir(from_path(file_.parent_path())).entryInfoList({"*.history"}, QDir::Files, QDir::Time)) {
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0);  // stale only when its program is gone
        if (!lock.tryLock()) continue;
        try {
            study::History history = study::read_history(to_path(copy.filePath()));
            const Answer answer = history.unsaved ? ask(*history.unsaved, copy.lastModified()) : Answer::Later;
            if (answer == Answer::Recover) {
                workspace_.recover(std::move(history));
                write_file(file_, study::history_bytes(snapshot(), file_));
            }
            if (answer != Answer::Later) remove_copy(to_path(copy.filePath()));
            if (answer == Answer::Recover) return;
        } catch (const std::exception& error) {
            workspace_.notify(
                Message{Message::Level::Error, tr("Unsaved work could not be recovered, and stays in %1. %2")
                                                   .arg(copy.filePath(), from_core(error.what()))});
        }
    }
}

}  // namespace concord::ui
