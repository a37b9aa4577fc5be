#include "ui/workspace/document.hpp"

#include "core/base/files.hpp"
#include "core/study/edits.hpp"
#include "core/study/ready_made.hpp"
#include "core/study/results.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace fs = std::filesystem;

class Document::Edit : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, State other, int gesture)
        : QUndoCommand(label), document_(document), other_(std::move(other)), gesture_(gesture) {}

    void redo() override { swap(); }
    void undo() override { swap(); }
    int id() const override { return gesture_ == 0 ? -1 : gesture_; }
    /// This edit holds the state from before the gesture, which is all that undo needs.
    bool mergeWith(const QUndoCommand* /*later*/) override { return true; }

private:
    void swap() {
        std::swap(document_.state_, other_);
        Q_EMIT document_.changed();
    }

    Document& document_;
    State other_;
    int gesture_;
};

Document::Document() {
    undo_stack_.setUndoLimit(500);
    clear();
}

QString Document::name() const {
    return from_path((path_.empty() ? study()->path : path_).stem());
}

Document::State Document::parse(const std::string& text, const fs::path& origin) {
    return {text, std::make_shared<const study::Study>(study::parse_study(text, origin, files_))};
}

void Document::replace(State state, const fs::path& path) {
    state_ = std::move(state);
    path_ = path;
    undo_stack_.clear();
    Q_EMIT replaced();
    Q_EMIT changed();
}

void Document::clear() {
    replace(parse(study::empty_study_text(), fs::absolute("untitled.toml")), {});
}

void Document::start_network() {
    replace(parse(study::empty_network_text(), fs::absolute("untitled.toml")), {});
}

void Document::open(const fs::path& path, bool as_copy) {
    replace(parse(study::read_study_text(path), fs::absolute(path)), as_copy ? fs::path() : fs::absolute(path));
}

// The text in memory stays relative to where it was opened, so that every state in the undo stack stays valid.
void Document::save(const fs::path& path) {
    if (fs::absolute(path) != study()->path) study::refuse_to_overwrite_input(*study(), path);
    write_file(path, study::relocated(text(), *study(), fs::absolute(path).parent_path()));
    path_ = fs::absolute(path);
    undo_stack_.setClean();
}

void Document::edit(const QString& label, const std::string& text, int gesture) {
    if (text == state_.text) return;
    State next = parse(text, study()->path);
    undo_stack_.push(new Edit(*this, label, std::move(next), gesture));
}

void Document::reread() {
    state_ = parse(state_.text, study()->path);
    Q_EMIT changed();
}

}  // namespace concord::ui
