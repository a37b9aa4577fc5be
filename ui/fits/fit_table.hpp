// A fit's numbers as text, for the window and the report alike.
#pragma once

#include <QStringList>

#include "core/study/task/fit_summary.hpp"

namespace concord::ui {

/// The headings, and then a row for each parameter.
std::vector<QStringList> fit_table(const study::FitSummary& fit);

/// The method, the misfit and the information criteria.
QString fit_headline(const study::FitSummary& fit);

}  // namespace concord::ui
