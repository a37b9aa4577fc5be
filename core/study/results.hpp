// What a run or a fit gives, and the files that hold it.
#pragma once

#include "core/fit/least_squares.hpp"
#include "core/study/run_record.hpp"
#include "core/study/study.hpp"

namespace concord::study {

struct FittedParameter {
    ParameterId id;
    double value;
    /// Infinite when the data do not determine it.
    double error;
};

struct FitSummary {
    std::vector<FittedParameter> parameters;
    fit::Outcome outcome = fit::Outcome::Converged;
    int evaluations = 0;
};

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

struct Misfit {
    double chi2 = 0;
    /// Those that count.
    std::size_t points = 0;
    /// Per degree of freedom. NaN when there is none.
    double reduced_chi2 = 0;
};
/// Over every dataset with a file: what a fit minimises.
Misfit misfit(const Study& study, const Results& results);

/// (I - data)/dI, or NaN where there is no dI above 0.
std::vector<double> residuals(const Dataset& dataset, const DatasetResult& result);

/// For a file that goes out alone, with no run.json beside it.
struct CsvExtras {
    bool has_units = false;
    /// Adds a column of ones, whose heading is the warning.
    bool warns_of_device = false;
};
std::string curve_csv(const Dataset& dataset, const DatasetResult& result, CsvExtras extras = {});

/// Writes DATASET.csv for each dataset, run.json, and after a fit fit.json: all of them or none.
void write_results(const Study& study, const Results& results, const std::filesystem::path& folder, Timing timing);

/// Throws InputError when `output` is the study or one of its data files.
void refuse_to_overwrite_input(const Study& study, const std::filesystem::path& output);

/// The names of those that its datasets or monitors give.
std::vector<std::string> result_files(const Study& study);

/// Throws InputError when `write_results` could be seen to fail, so that no work is wasted.
void check_result_folder(const Study& study, const std::filesystem::path& folder);

}  // namespace concord::study
