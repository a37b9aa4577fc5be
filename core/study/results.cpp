#include "core/study/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "core/io/csv.hpp"
#include "core/io/image_file.hpp"
#include "core/study/result_folder.hpp"
#include "core/study/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

/// By the time of their last change, so that each of many results is compared with few of many inputs.
class ReadFiles {
public:
    explicit ReadFiles(const Study& study) {
        const std::vector<fs::path> inputs = input_files(study);
        for (const fs::path& file : std::set(inputs.begin(), inputs.end())) files_.emplace(changed(file), file);
        files_.emplace(changed(study.path), study.path);
    }

    void refuse_to_overwrite(const fs::path& output) const {
        std::error_code missing;
        const fs::path target = write_target(output);
        if (fs::exists(target, missing) && (has(target) || (io::is_image_file(target) && has(target.parent_path()))))
            throw InputError({output.string()},
                             "the study reads this file, and a result would replace it; write the results elsewhere");
    }

private:
    static fs::file_time_type changed(const fs::path& file) {
        std::error_code missing;
        return fs::last_write_time(file, missing);
    }

    bool has(const fs::path& file) const {
        std::error_code missing;
        const auto [first, end] = files_.equal_range(changed(file));
        return std::any_of(first, end, [&](const auto& known) { return fs::equivalent(known.second, file, missing); });
    }

    std::multimap<fs::file_time_type, fs::path> files_;
};

Json derived_json(const Study& study, const Results& results) {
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

bool has_errors(const Study& study) {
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

Misfit misfit(const Study& study, const Results& results) {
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

std::vector<fs::path> input_files(const Study& study) {
    std::vector<fs::path> inputs;
    for (const Dataset& dataset : study.datasets) {
        inputs.push_back(dataset.file);
        for (const scattering::Recipe::Part* part : dataset.recipe.parts()) inputs.emplace_back(part->model->file);
    }
    if (study.network) {
        for (const auto& input : study.network->files) inputs.push_back(input.second);
    }
    return inputs;
}

void refuse_to_overwrite_input(const Study& study, const fs::path& output) {
    ReadFiles(study).refuse_to_overwrite(output);
}

std::vector<std::string> result_files(const Study& study) {
    std::vector<std::string> files(study.datasets.size());
    for (std::size_t d = 0; d < files.size(); ++d) files[d] = study.datasets[d].name + ".csv";
    if (study.network) files = layer_files(*study.network->model);
    for (int monitor = 0; study.network && monitor < std::ssize(study.network->model->monitors); ++monitor) {
        for (std::string& file : result_files(*study.network->model, monitor)) files.push_back(std::move(file));
    }
    return files;
}

void check_result_folder(const Study& study, const fs::path& folder) {
    std::error_code missing;
    if (fs::exists(folder, missing) && !fs::is_directory(folder, missing)) {
        throw InputError({folder.string()}, "this is a file; name a folder for the results");
    }
    const ReadFiles inputs(study);
    for (const std::string& file : result_files(study)) inputs.refuse_to_overwrite(folder / file);
    require_writable(folder);
}

std::vector<std::string> write_results(const Study& study, const Results& results, const fs::path& folder,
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
