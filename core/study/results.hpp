// What a run or a fit gives, and the files that hold it.
#pragma once

#include "core/study/fit_summary.hpp"

namespace concord::study {

struct DatasetResult {
    scattering::Column intensity;
    std::optional<scattering::Derived> derived;
    /// Of every slot, constraints applied.
    std::vector<double> values;
    /// Only where the target wants them.
    std::vector<scattering::PartialCurve> parts;
};

struct Results : RunRecord {
    std::vector<DatasetResult> datasets;
    std::optional<FitSummary> fit;
};

/// 1/dI; 0 for a point whose dI is not positive, and 1 throughout for a file without dI.
double weight(const Dataset& dataset, std::size_t point);

/// Whether every file has dI.
bool has_errors(const Study& study);

/// Over every dataset with a file: what a fit minimises.
Misfit misfit(const Study& study, const Results& results);

/// (I - data)/dI, or NaN where there is no dI above 0.
std::vector<double> residuals(const Dataset& dataset, const DatasetResult& result);

/// For a file that goes out alone, with no run.json beside it.
DatasetMisfit misfit(const Dataset& dataset, const DatasetResult& result);

/// That of the measurement, which may be empty. A model alone gives 1/cm.
std::string intensity_unit(const Dataset& dataset);

struct CsvExtras {
    bool has_units = false;
    /// Adds a column of ones, whose heading is the warning.
    bool warns_of_device = false;
    /// A plot of I q^y against q^x adds those columns.
    int x_power = 1;
    int y_power = 0;
};
std::string curve_csv(const Dataset& dataset, const DatasetResult& result, CsvExtras extras = {},
                      const Band* band = nullptr);

/// Writes DATASET.csv for each dataset, run.json, and after a fit its files: all of them or none. Gives any
/// warning of stale files.
std::vector<std::string> write_results(const Study& study, const Results& results, const std::filesystem::path& folder,
                                       Timing timing);

/// Its data and models, and a network's files and folders.
std::vector<std::filesystem::path> input_files(const Study& study);

/// Throws InputError when `output` is the study or one of those.
void refuse_to_overwrite_input(const Study& study, const std::filesystem::path& output);

/// The names of those that its datasets or monitors give.
std::vector<std::string> result_files(const Study& study);

/// Throws InputError when `write_results` could be seen to fail, so that no work is wasted.
void check_result_folder(const Study& study, const std::filesystem::path& folder);

}  // namespace concord::study
