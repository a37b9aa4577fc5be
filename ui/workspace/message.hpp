#pragma once

#include <QString>
#include <filesystem>

#include "core/study/scattering/scattering_study.hpp"

namespace concord::ui {

struct Message {
    enum class Level { Note, Warning, Error };
    Level level = Level::Note;
    QString text;
    /// Where in the study it leads, if anywhere.
    FieldPath field;
    /// In the field's own text, from 1; or 0.
    int line = 0;
    int column = 0;

    bool operator==(const Message&) const = default;
};

/// A mistake in a field loses its line number, which means nothing to someone who never saw the file.
/// `stale` is what writing the results warned of.
Message export_message(const std::filesystem::path& folder, const std::vector<std::string>& stale);

Message message_for(const std::exception& error);

}  // namespace concord::ui
