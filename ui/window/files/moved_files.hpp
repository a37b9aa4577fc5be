// Opening a study whose files are no longer where it says.
#pragma once

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

/// Asks for the new place of a file that is missing, and looks for any others beside that. Throws as `Workspace::open`
/// does, also when the user gives up.
void open_and_find_files(Workspace& workspace, const std::filesystem::path& study, QWidget* parent);

}  // namespace concord::ui
