// The pictures of a fit. Each is empty where the fit has nothing for it.
#pragma once

#include "core/study/task/fit_summary.hpp"
#include "ui/plots/drawn_figure.hpp"

namespace concord::ui {

using SharedFit = std::shared_ptr<const study::FitSummary>;

Drawing correlation_drawing(const SharedFit& fit, bool diverges);

constexpr std::size_t corner_limit = 8;
/// Each chosen parameter's posterior, and each pair's. Without a choice, the first few.
Drawing corner_drawing(const SharedFit& fit, bool diverges, std::vector<std::size_t> chosen = {});

/// A network's traces or spikes, over the recorded ones.
Drawing comparison_drawing(const SharedFit& fit, bool diverges);

}  // namespace concord::ui
