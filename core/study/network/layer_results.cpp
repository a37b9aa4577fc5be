#include "core/study/network/layer_results.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/study/network/network_study.hpp"

namespace concord::study {
namespace {

double norm_of(const std::vector<double>& values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

void add_array(FileBatch& batch, const std::filesystem::path& path, const arrays::Shape& shape,
               std::span<const double> values) {
    batch.add_streamed(path, [&](const Sink& sink) {
        sink(io::npy_header(arrays::Type::Float64, shape, false));
        sink(as_chars(values));
    });
}

}  // namespace

LayerValues LayerValues::of(network::Simulation& simulation, bool with_weights) {
    const network::Model& model = *simulation.network().model;
    LayerValues values;
    for (const network::Layer& layer : model.layers) values.activities.push_back(simulation.values(layer.activity));
    for (const network::Connection& connection : model.connections) {
        values.weights.push_back(with_weights && connection.owns_weights() ? simulation.values(connection.weights)
                                                                           : std::vector<double>{});
    }
    return values;
}

LayerSummary LayerSummary::of(const network::Model& model, const LayerValues& values, int layer) {
    const std::vector<double>& activity = values.activities[layer];
    const auto size = static_cast<double>(activity.size());
    LayerSummary summary{(size - static_cast<double>(std::count(activity.begin(), activity.end(), 0.0))) / size};
    if (const int original = model.layers[layer].original; original >= 0) {
        const double whole = norm_of(values.activities[original]);
        summary.error = whole > 0 ? norm_of(activity) / whole : 0;
    }
    return summary;
}

std::string describe_layers(const network::Model& model, const LayerValues& values) {
    std::vector<std::string> parts;
    for (int number = 0; number < std::ssize(model.layers); ++number) {
        const network::Layer& layer = model.layers[number];
        const std::string name = excerpt(model.populations[layer.population].name);
        const LayerSummary summary = LayerSummary::of(model, values, number);
        if (layer.may_be_sparse) parts.push_back(fmt::format("{} {:.3g}% active", name, 100 * summary.active));
        if (summary.error) parts.push_back(fmt::format("{} error {:.3g}", name, *summary.error));
    }
    return join(parts, ", ");
}

void add_layer_files(FileBatch& batch, const std::filesystem::path& folder, const network::Model& model,
                     const LayerValues& values) {
    const std::vector<std::string> files = layer_files(model);
    auto file = files.begin();
    for (std::size_t k = 0; k < model.layers.size(); ++k) {
        const network::Extent& extent = model.layers[k].extent;
        add_array(batch, folder / *file++, {model.batch, extent.rows, extent.columns, extent.features},
                  values.activities[k]);
    }
    for (std::size_t k = 0; k < model.connections.size(); ++k) {
        if (model.connections[k].owns_weights())
            add_array(batch, folder / *file++, model.connections[k].geometry.shape(), values.weights[k]);
    }
}

}  // namespace concord::study
