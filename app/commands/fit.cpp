#include <fmt/core.h>

#include <cmath>

#include "app/commands/study_command.hpp"

namespace concord::app {

int fit_command(const StudyOptions& options, const std::string& method) {
    if (method != "lm") throw InputError(fmt::format("this version has no method '{}'; use --method lm", method));
    const Stopwatch watch;
    const Computed done =
        compute_and_write(open_study(options), options, watch,
                          [](const auto& loaded, const auto& target, const Control& control, ProgressLine& progress) {
                              return study::fit_study(loaded, target, control, [&](const study::Results& best) {
                                  progress.show(fmt::format("fitting: chi-squared {:.6g} after {} evaluations",
                                                            study::misfit(loaded, best).chi2, best.fit->evaluations));
                              });
                          });

    const study::FitSummary& summary = *done.results.fit;
    std::vector<std::vector<std::string>> rows{{"parameter", "value", "error", "unit"}};
    for (const study::FittedParameter& parameter : summary.parameters) {
        rows.push_back({done.study.name(parameter.id), fmt::format("{:.6g}", parameter.value),
                        !std::isfinite(parameter.error) ? "undetermined" : fmt::format("{:.2g}", parameter.error),
                        done.study.slot(parameter.id).unit});
    }
    print_table(rows);
    const study::Misfit misfit = study::misfit(done.study, done.results);
    fmt::print(
        "\nchi-squared {:.6g}, reduced {:.4g}, over {} points; {} in {} evaluations\nWrote the fit to {} ({}, {} "
        "precision)\n",
        misfit.chi2, misfit.reduced_chi2, misfit.points,
        summary.outcome == fit::Outcome::Converged ? "converged" : "not converged", summary.evaluations, options.out,
        done.results.device.id, to_string(done.results.precision));
    if (done.results.failed_spot_check()) return diverged_status;
    return summary.outcome == fit::Outcome::Stopped ? 1 : 0;
}

}  // namespace concord::app
