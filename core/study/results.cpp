#include "core/study/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "core/io/csv.hpp"
#include "core/io/image_file.hpp"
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

Misfit misfit(const Study& study, const Results& results) {
    Misfit found;
    std::ptrdiff_t free = 0;
    for (std::size_t d = 0; d < study.datasets.size(); ++d) {
        const Dataset& dataset = study.datasets[d];
        free += std::count_if(dataset.settings.begin(), dataset.settings.end(), [](const Setting& s) { return s.fit; });
        for (std::size_t i = 0; i < dataset.data.size(); ++i) {
            found.chi2 += std::pow((results.datasets[d].intensity[i] - dataset.data[i]) * weight(dataset, i), 2);
            found.points += weight(dataset, i) > 0 ? 1 : 0;
        }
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

std::string curve_csv(const Dataset& dataset, const DatasetResult& result, CsvExtras extras, const Band* band) {
    const scattering::Points& points = dataset.points;
    const std::string q_unit = extras.has_units ? " (1/A)" : "";
    const std::string unit = extras.has_units ? (points.is_sesans() ? " (1/A^2/cm)" : " (1/cm)") : "";
    std::vector<io::CsvColumn> columns{{"q" + q_unit, points.q}};
    if (points.is_2d()) columns = {{"qx" + q_unit, points.qx}, {"qy" + q_unit, points.qy}};
    if (points.is_sesans()) columns = {{extras.has_units ? "z (A)" : "z", points.z}};
    columns.push_back({(points.is_sesans() ? "P" : "I") + unit, result.intensity});
    const std::vector<double> residual = residuals(dataset, result);
    if (dataset.measurement) {
        columns.push_back({"data" + unit, dataset.data});
        // Without dI every residual is missing, and so that column serves for both.
        columns.push_back({"error" + unit, dataset.error.empty() ? residual : dataset.error});
        columns.push_back({"residual", residual});
    }
    if (band != nullptr) columns.insert(columns.end(), {{"lower" + unit, band->lower}, {"upper" + unit, band->upper}});
    for (const scattering::PartialCurve& part : result.parts)
        columns.push_back({io::text_cell(part.name + (part.is_intensity ? unit : "")), part.values});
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

void write_results(const Study& study, const Results& results, const fs::path& folder, Timing timing) {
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
    batch.add(folder / "run.json", run_json(results, timing, derived_json(study, results), study.warnings));
    batch.commit();
}

}  // namespace concord::study
