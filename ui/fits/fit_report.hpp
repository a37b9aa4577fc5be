// A fit as one PDF file: its numbers, its device and its plots.
#pragma once

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

/// Of the workspace's current fit. Throws ComputeError without one.
std::string fit_report(Workspace& workspace);

}  // namespace concord::ui
