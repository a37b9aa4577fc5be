// `concord STUDY --export DIR`: the window's pictures and tables, without a hand on it.
#pragma once

#include "ui/window/main_window.hpp"

namespace concord::ui {

/// Opens the files, runs or fits, and writes every plot in every format, window.png, and concord-cli's files under
/// results/. Returns concord-cli's exit status, or throws.
int export_everything(MainWindow& window, const QStringList& paths, std::optional<study::FitMethod> fit,
                      const std::filesystem::path& folder);

}  // namespace concord::ui
