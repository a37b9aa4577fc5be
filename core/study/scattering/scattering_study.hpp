// A study of the kind "scattering".
#pragma once

#include <filesystem>
#include <map>

#include "core/io/measurements/measurement.hpp"
#include "core/language/syntax.hpp"
#include "core/scattering/calculator.hpp"
#include "core/study/document/data_files.hpp"
#include "core/study/task/study.hpp"

namespace concord::study {

class Field;

struct Setting {
    double value = 0;
    bool fit = false;
    /// The limits of a fit: the user's, within the model's.
    double min = -scattering::unlimited;
    double max = scattering::unlimited;
    /// Empty unless the value follows from others.
    std::string constraint;
    Place place;
};

struct Dataset {
    std::string name;
    scattering::CompositeModel composite;
    /// One for each slot of the composite model.
    std::vector<Setting> settings;
    double accuracy = scattering::default_accuracy;

    /// Those within `q_range`.
    scattering::Points points;
    std::optional<std::array<double, 2>> q_range;
    /// The dq/q that replaces the file's resolution: 0 for none.
    std::optional<double> pinhole;
    /// The length and the width of a slit that replaces it.
    std::optional<std::array<double, 2>> slit;

    std::filesystem::path file;
    std::size_t entry = 0;
    /// All of the file's entry, or null without a file.
    std::shared_ptr<const io::Measurement> measurement;
    /// The measured values at `points`. `error` is empty when the file has none.
    std::vector<double> data;
    std::vector<double> error;

    FieldError mistake_in(int slot, const std::string& cause) const {
        return {settings[slot].place, {"datasets", name, "parameters", composite.slots[slot].name}, cause};
    }
};

/// Adds a warning for each value that is allowed, but seldom meant.
void warn_of_slips(const Dataset& dataset, std::vector<std::string>& warnings);

struct Constraint {
    ParameterId target;
    language::Expression expression;
    /// By their names in the expression.
    std::map<std::string, ParameterId> inputs;
};

class ScatteringStudy : public Study {
public:
    /// Throws FieldError.
    static std::shared_ptr<Study> read(const Field& root, const std::filesystem::path& path, DataFiles& files);

    std::vector<Dataset> datasets;
    /// Each comes after those that it reads.
    std::vector<Constraint> constraints;

    const Setting& setting(ParameterId id) const { return datasets[id.dataset].settings[id.slot]; }
    const scattering::ParameterSpec& slot(ParameterId id) const {
        return datasets[id.dataset].composite.slots[id.slot];
    }
    /// DATASET.PARAMETER
    std::string name(ParameterId id) const { return datasets[id.dataset].name + "." + slot(id).name; }

    bool is_empty() const override { return datasets.empty(); }
    std::vector<std::filesystem::path> input_files() const override;
    std::string relocated(std::string text, const std::filesystem::path& folder) const override;
    void require_precision(const Target& target) const override;
    std::vector<std::string> result_files() const override;
    std::string identity() const override;
    WorkEstimate estimate_work() const override;
    double time_sample(const Target& target, double repeats, const Control& control) const override;
    void add_to(verify::Plan& plan) const override;
    std::unique_ptr<Task> start_run(const Target& target, const TaskRequest& request,
                                    const Control& control) const override;
    FitPlan plan_fit(FitMethod method) const override;
    std::unique_ptr<Objective> objective(const FitPlan& plan, const Target& target, const Control& control,
                                         std::size_t width) const override;
    std::unique_ptr<Task> run_at(const Results& fitted, const Target& target,
                                 const std::filesystem::path& folder) const override;
    std::string with_fitted_values(std::string text, const FitSummary& fit) const override;
};

}  // namespace concord::study
