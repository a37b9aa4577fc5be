// The questions that come before a fit. Each asks, and acts if the user agrees.
#pragma once

#include <QWidget>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

/// Makes parameters of other datasets follow those of the selected one.
void ask_for_links(Workspace& workspace, QWidget* parent);

/// The seed, and how long searching and sampling go on.
void ask_for_fit_options(Workspace& workspace, QWidget* parent);

/// Fits the files of a folder. Without one, it proposes that of the present file.
void ask_for_batch(Workspace& workspace, QWidget* parent, const QString& folder = {});

}  // namespace concord::ui
