#include "ui/window/files/moved_files.hpp"

#include <QFileDialog>

#include "core/study/document/toml_edit.hpp"
#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

/// `from` is as the study spells it.
struct Move {
    FieldPath field;
    std::string from;
    std::filesystem::path to;
};

std::string spelling_in(const std::string& text, const FieldPath& field) {
    return study::field_texts(text, {{field, study::Spelling::Text}})[0];
}

std::string with_moves(std::string text, const std::vector<Move>& moves) {
    for (const Move& move : moves) {
        if (spelling_in(text, move.field) == move.from)
            text = study::with_value(text, move.field, study::toml_string(move.to.generic_string()));
    }
    return text;
}

bool names_file(const FieldPath& field, const std::filesystem::path& value) {
    const std::filesystem::path ending = value.extension();
    return field.back() == "file" || ending == ".npy" || ending == ".pvp" || ending == ".model";
}

std::filesystem::path ask_for_place(const FieldPath& field, const std::filesystem::path& missing,
                                    const std::filesystem::path& folder, QWidget* parent) {
    const QString name = from_path(missing.filename());
    if (ask(parent, QObject::tr("A file has moved"),
            QObject::tr("The study needs %1, which is no longer in %2.").arg(name, from_path(missing.parent_path())),
            {QObject::tr("&Find it…"), QObject::tr("Cancel")}) != 0)
        return {};
    const QString title = QObject::tr("Where is %1?").arg(name);
    const bool is_folder = field[0] == "layers" && !missing.has_extension();
    return to_path(is_folder ? QFileDialog::getExistingDirectory(parent, title, from_path(folder))
                             : QFileDialog::getOpenFileName(parent, title, from_path(folder)));
}

}  // namespace

void open_and_find_files(Workspace& workspace, const std::filesystem::path& study, QWidget* parent) {
    const std::filesystem::path folder = std::filesystem::absolute(study).parent_path();
    std::vector<Move> moves;
    const Workspace::Mend mend = [&](const std::string& text) { return with_moves(text, moves); };
    for (;;) {
        try {
            return workspace.open(study, false, moves.empty() ? nullptr : mend);
        } catch (const FieldError& error) {
            const FieldPath& field = error.field();
            const std::string value = field.empty() ? "" : spelling_in(mend(study::read_study_text(study)), field);
            const std::filesystem::path missing = (folder / value).lexically_normal();
            if (value.empty() || !names_file(field, value) || std::filesystem::exists(missing)) throw;
            std::filesystem::path found = moves.empty() ? "" : moves.back().to.parent_path() / missing.filename();
            if (!std::filesystem::exists(found)) found = ask_for_place(field, missing, folder, parent);
            if (found.empty()) throw;
            moves.push_back({field, value, found});
        }
    }
}

}  // namespace concord::ui
