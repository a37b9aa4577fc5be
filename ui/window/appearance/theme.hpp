#pragma once

namespace concord::ui {

enum class Theme { System, Light, Dark };

/// For every window of the application.
void apply_theme(Theme theme);

}  // namespace concord::ui
