// A study, read and checked. Everything in it can be computed.
#pragma once

#include <filesystem>
#include <map>

#include "core/io/measurement.hpp"
#include "core/language/syntax.hpp"
#include "core/scattering/calculator.hpp"
#include "core/study/figure_style.hpp"
#include "core/study/network_study.hpp"

namespace concord::study {

using concord::FieldError;
using concord::FieldPath;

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
    scattering::Recipe recipe;
    /// One for each slot of the recipe.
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
        return {settings[slot].place, {"datasets", name, "parameters", recipe.slots[slot].name}, cause};
    }
};

struct ParameterId {
    int dataset;
    int slot;
    bool operator==(const ParameterId&) const = default;
};

struct Constraint {
    ParameterId target;
    language::Expression expression;
    /// By their names in the expression.
    std::map<std::string, ParameterId> inputs;
};

struct Study {
    std::filesystem::path path;
    std::vector<Dataset> datasets;
    /// Each comes after those that it reads.
    std::vector<Constraint> constraints;
    /// Null for a scattering study. A network has no datasets.
    std::shared_ptr<const NetworkStudy> network;
    std::vector<std::string> warnings;
    FigureStyles figures;

    const Setting& setting(ParameterId id) const { return datasets[id.dataset].settings[id.slot]; }
    const scattering::Slot& slot(ParameterId id) const { return datasets[id.dataset].recipe.slots[id.slot]; }
    /// DATASET.PARAMETER
    std::string name(ParameterId id) const { return datasets[id.dataset].name + "." + slot(id).name; }
};

}  // namespace concord::study
