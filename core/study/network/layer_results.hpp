// A network's layers and weights at one moment, and what is reported of them.
#pragma once

#include "core/network/run/simulation.hpp"
#include "core/platform/files.hpp"

namespace concord::study {

struct LayerValues {
    /// For each layer: batch, rows, columns, features.
    std::vector<std::vector<double>> activities;
    /// For each connection. Empty where they are another's, or were not asked for.
    std::vector<std::vector<double>> weights;

    static LayerValues of(network::Simulation& simulation, bool with_weights);
};

struct LayerSummary {
    /// The share of neurons whose activity is not 0.
    double active = 0;
    /// Of a layer that is what a reconstruction leaves over: its norm, over that of the original.
    std::optional<double> error;

    static LayerSummary of(const network::Model& model, const LayerValues& values, int layer);
};

/// Such as "code 3.1% active, residual error 0.25". Empty where there is nothing to say.
std::string describe_layers(const network::Model& model, const LayerValues& values);

void add_layer_files(FileBatch& batch, const std::filesystem::path& folder, const network::Model& model,
                     const LayerValues& values);

}  // namespace concord::study
