// A fit in the history, and how the window words it.
#pragma once

#include "core/study/results.hpp"
#include "ui/workspace/message.hpp"

namespace concord::ui {

struct FitRecord {
    /// The study with the fitted values in it.
    std::string text;
    /// The study before the fit.
    std::string start_text;
    std::shared_ptr<const study::FitSummary> summary;
    study::RunRecord run;
    /// Its device was found to, then or since.
    bool diverges;
};

QString name_of(study::FitMethod method);
QString name_of(study::Doubt doubt);
/// Such as "χ² = 104    χ²ᵣ = 1.02", or Γ for spike times. Empty without data.
QString describe_misfit(const study::Misfit& misfit, std::optional<double> coincidence = {});
/// Without the dataset's name where all have the same.
QString label_of(const study::FitSummary& fit, std::size_t parameter);

/// How it ended, and its warnings, each of which leads to the parameter that it names first.
std::vector<Message> fit_messages(const FitRecord& fit);

}  // namespace concord::ui
