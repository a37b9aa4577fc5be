#include "core/study/scattering/curve_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/base/stopwatch.hpp"
#include "core/io/text/csv.hpp"
#include "core/platform/files.hpp"
#include "core/study/task/result_folder.hpp"
#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

Json derived_json(const ScatteringStudy& study, const Results& results) {
    Json derived = Json::object();
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        if (const auto& found = results.datasets[d].derived) {
            derived[study.datasets[d].name] = {{"effective_radius", found->effective_radius},
                                               {"volume_ratio", found->volume_ratio}};
        }
    }
    return {{"derived", derived}};
}

}  // namespace

double weight(const Dataset& dataset, std::size_t point) {
    if (dataset.error.empty()) return 1;
    return dataset.error[point] > 0 ? 1 / dataset.error[point] : 0;
}

bool has_errors(const ScatteringStudy& study) {
    return std::ranges::none_of(study.datasets, [](const Dataset& d) { return d.measurement && d.error.empty(); });
}

DatasetMisfit misfit(const Dataset& dataset, const DatasetResult& result) {
    DatasetMisfit found{dataset.name};
    for (std::size_t i = 0; i < dataset.data.size(); ++i) {
        found.chi2 += std::pow((result.intensity[i] - dataset.data[i]) * weight(dataset, i), 2);
        found.points += weight(dataset, i) > 0 ? 1 : 0;
    }
    return found;
}

Misfit misfit(const ScatteringStudy& study, const Results& results) {
    Misfit found;
    std::ptrdiff_t free = 0;
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        free += std::count_if(dataset.settings.begin(), dataset.settings.end(), [](const Setting& s) { return s.fit; });
        const DatasetMisfit own = misfit(dataset, results.datasets[d]);
        found.chi2 += own.chi2;
        found.points += own.points;
    }
    return misfit_of(found.chi2, found.points, free, has_errors(study));
}

std::vector<double> residuals(const Dataset& dataset, const DatasetResult& result) {
    std::vector<double> values(dataset.data.size(), NAN);
    for (std::size_t i = 0; i < dataset.error.size(); ++i) {
        if (dataset.error[i] > 0) values[i] = (result.intensity[i] - dataset.data[i]) / dataset.error[i];
    }
    return values;
}

std::string intensity_unit(const Dataset& dataset) {
    if (dataset.points.is_sesans()) return "1/A^2/cm";
    return dataset.measurement ? dataset.measurement->intensity_unit : "1/cm";
}

std::string curve_csv(const Dataset& dataset, const DatasetResult& result, CsvExtras extras, const Band* band) {
    const scattering::Points& points = dataset.points;
    const std::string q_unit = extras.has_units ? " (1/A)" : "";
    const std::string own_unit = extras.has_units ? intensity_unit(dataset) : "";
    const std::string unit = own_unit.empty() ? "" : " (" + own_unit + ")";
    std::vector<io::CsvColumn> columns{{"q" + q_unit, points.q}};
    if (points.is_2d()) columns = {{"qx" + q_unit, points.qx}, {"qy" + q_unit, points.qy}};
    if (points.is_sesans()) columns = {{extras.has_units ? "z (A)" : "z", points.z}};
    std::vector<io::CsvColumn> intensities;
    const auto add_intensity = [&](const std::string& name, std::span<const double> values) {
        intensities.push_back({name, values});
        columns.push_back({io::text_cell(name + unit), values});
    };
    add_intensity(points.is_sesans() ? "P" : "I", result.intensity);
    const std::vector<double> residual = residuals(dataset, result);
    if (dataset.measurement) {
        add_intensity("data", dataset.data);
        // Without dI every residual is missing, and so that column serves for both.
        add_intensity("error", dataset.error.empty() ? residual : dataset.error);
        columns.push_back({"residual", residual});
    }
    if (band != nullptr) {
        add_intensity("lower", band->lower);
        add_intensity("upper", band->upper);
    }
    for (const scattering::PartialCurve& part : result.parts) {
        if (part.is_intensity) add_intensity(part.name, part.values);
        if (!part.is_intensity) columns.push_back({io::text_cell(part.name), part.values});
    }
    std::deque<std::vector<double>> plotted;
    const auto add_plotted = [&](const std::string& heading, std::span<const double> values, int power) {
        std::vector<double>& scaled = plotted.emplace_back(values.begin(), values.end());
        for (std::size_t i = 0; i < scaled.size(); ++i) scaled[i] *= std::pow(points.q[i], power);
        columns.push_back({io::text_cell(heading), scaled});
    };
    if (extras.x_power != 1) add_plotted(fmt::format("q^{0} (1/A^{0})", extras.x_power), points.q, extras.x_power - 1);
    for (std::size_t k = 0; extras.y_power != 0 && k < intensities.size(); ++k) {
        const std::string plotted_unit = own_unit.empty() ? "" : fmt::format(" ({}/A^{})", own_unit, extras.y_power);
        add_plotted(fmt::format("{} q^{}{}", intensities[k].heading, extras.y_power, plotted_unit),
                    intensities[k].values, extras.y_power);
    }
    const std::vector<double> ones(extras.warns_of_device ? points.q.size() : 0, 1);
    if (extras.warns_of_device) columns.push_back({"warning: computed on a device that diverges from the CPU", ones});
    return io::to_csv(columns);
}

std::vector<std::string> write_results(const ScatteringStudy& study, const Results& results, const fs::path& folder,
                                       Timing timing) {
    const Stopwatch watch;
    check_result_folder(study, folder);
    FileBatch batch;
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Band* band = results.fit ? results.fit->band_for(d, study.datasets[d].points.q.size()) : nullptr;
        batch.add(folder / (study.datasets[d].name + ".csv"),
                  curve_csv(study.datasets[d], results.datasets[d], {}, band));
    }
    if (results.fit) add_fit_files(batch, folder, *results.fit, results);
    timing.total += watch.seconds();
    return commit_results(batch, folder, run_json(results, timing, derived_json(study, results), study.warnings));
}

}  // namespace concord::study
