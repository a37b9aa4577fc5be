// Keeps a copy of unsaved work on disk. The copy goes when the window closes, so one that is left is from a crash.
#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

class Recovery : public QObject {
public:
    explicit Recovery(Workspace& workspace);
    ~Recovery() override;

    enum class Answer { Recover, Discard, Later };
    using Question = std::function<Answer(const study::UnsavedStudy& study, const QDateTime& written)>;
    /// Asks about each copy whose program is gone, newest first, until one is recovered.
    void offer(const Question& ask);

private:
    /// Also takes the lock, which tells other windows that this one is alive.
    study::History snapshot();
    void keep();

    Workspace& workspace_;
    /// Empty when the user has no home.
    std::filesystem::path file_;
    QLockFile lock_;
    bool has_warned_ = false;
    QTimer rest_;
    std::optional<Background> background_{std::in_place};
};

}  // namespace concord::ui
