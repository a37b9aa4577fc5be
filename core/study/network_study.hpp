// What a study of the kind "network" holds.
#pragma once

#include <filesystem>
#include <map>
#include <variant>

#include "core/network/model/model.hpp"
#include "core/study/fingerprint.hpp"

namespace concord::study {

/// In SI units.
struct FreeConstant {
    std::string name;
    double value;
    double min;
    double max;
    /// As the user wrote it, such as "nS". Empty for a plain number.
    std::string unit;
    double unit_size;
    network::Origin origin;
};

/// The [fit] table, with its data.
struct NetworkFit {
    std::vector<FreeConstant> free;
    int monitor = 0;
    network::MonitorKind kind = network::MonitorKind::State;
    std::string variable;
    language::Dimension dimension;
    /// Time-major, with NaN for a gap. For spikes, a time and an index for each, in the order of time.
    std::vector<double> values;
    /// For spikes, the neurons.
    int traces = 1;
    /// Between samples; for spikes, the run's duration.
    double period = 0;
    double first_time = 0;
    /// The data's standard deviation, if it was given.
    std::optional<double> error;
    /// Two spikes this close coincide.
    double window = 0;

    bool is_of_spikes() const { return kind == network::MonitorKind::Spikes; }
};

struct NetworkStudy {
    network::Description description;
    /// Working with a model adds to its formulas, so another thread compiles one of its own.
    std::shared_ptr<const network::Model> model;
    /// By the fields that name them.
    std::map<FieldPath, std::filesystem::path> files;
    /// In the diagram, by the path of a table such as groups.P.
    std::map<FieldPath, std::array<double, 2>> positions;
    /// What plots show, by a path such as plots.trace.v.
    std::map<FieldPath, std::string> expressions;
    Fingerprint fingerprint;
    /// A mistake that only a fit would meet keeps no study from running.
    std::variant<std::shared_ptr<const NetworkFit>, FieldError> fit;
};

inline bool simulate_alike(const NetworkStudy& a, const NetworkStudy& b) {
    return a.fingerprint == b.fingerprint && a.model->duration == b.model->duration;
}

/// One for each of the monitor's channels, and for a state monitor, last, that of the times.
inline std::vector<std::string> result_files(const network::Model& model, int monitor) {
    const std::string& name = model.monitors[monitor].name;
    if (model.monitors[monitor].kind != network::MonitorKind::State) return {name + ".csv"};
    std::vector<std::string> files;
    for (const network::Channel& channel : model.channels) {
        if (channel.monitor == monitor) files.push_back(name + "." + channel.variable + ".npy");
    }
    files.push_back(name + ".t.npy");
    return files;
}

/// One for each layer, and then for each connection with weights of its own.
inline std::vector<std::string> layer_files(const network::Model& model) {
    std::vector<std::string> files;
    for (const network::Population& population : model.populations) {
        if (population.is_layered())
            files.push_back(population.name + (population.holds_weights ? ".weights.npy" : ".A.npy"));
    }
    return files;
}

}  // namespace concord::study
