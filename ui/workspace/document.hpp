// The open study. Its text is the truth: an edit rewrites the text, and undo puts the earlier text back.
#pragma once

#include <QUndoStack>

#include "core/study/load.hpp"

namespace concord::ui {

class Document : public QObject {
    Q_OBJECT

public:
    Document();

    const std::string& text() const { return state_.text; }
    const std::shared_ptr<const study::Study>& study() const { return state_.study; }
    /// Empty until the study has a file of its own.
    const std::filesystem::path& path() const { return path_; }
    QString name() const;
    QUndoStack& undo_stack() { return undo_stack_; }
    bool is_modified() const { return !undo_stack_.isClean(); }

    int new_gesture() { return ++gestures_; }

    // These throw on a mistake, and then change nothing.
    void clear();
    void start_network();
    /// A copy must be saved under a new name.
    void open(const std::filesystem::path& path, bool as_copy = false);
    void save(const std::filesystem::path& path);
    /// Edits in a row with one `gesture` other than 0, such as a slider's drag, are undone as one.
    void edit(const QString& label, const std::string& text, int gesture = 0);
    /// Reads the same text again, after a model's file has changed.
    void reread();

Q_SIGNALS:
    void changed();
    /// Comes before `changed` when the study is another one.
    void replaced();

private:
    struct State {
        std::string text;
        std::shared_ptr<const study::Study> study;
    };
    class Edit;

    State parse(const std::string& text, const std::filesystem::path& origin);
    void replace(State state, const std::filesystem::path& path);

    State state_;
    std::filesystem::path path_;
    study::DataFiles files_;
    QUndoStack undo_stack_;
    int gestures_ = 0;
};

}  // namespace concord::ui
