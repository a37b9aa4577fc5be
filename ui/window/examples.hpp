// The example studies that are built into the program.
#pragma once

#include <QString>
#include <filesystem>
#include <vector>

namespace concord::ui {

struct Example {
    QString name;
    /// The comment on the study's first line.
    QString title;
};
std::vector<Example> examples();

/// Writes the examples to the user's data folder, so that a saved study can name their data, and gives one's path.
std::filesystem::path unpack_example(const QString& name);

}  // namespace concord::ui
