#include "core/study/network/ready_layers.hpp"

#include <fmt/format.h>

#include "core/base/resources.hpp"
#include "core/study/document/toml_edit.hpp"
#include "core/study/network/stored_values.hpp"

namespace concord::study {
namespace {

using network::Extent;
using network::Layer;
using network::PatchAxis;
using Fields = decltype(ReadyMade::fields);

constexpr int offered_patches = 6;

const Layer& layer_of(const NetworkStudy& study, const NetworkPart& part) {
    return study.model->layers[study.model->populations[part.population].layer];
}

std::string patch_text(const Extent& from, const Extent& to, int rank) {
    const auto size = [&](const PatchAxis& axis) { return axis.least_patch() + rank * axis.patch_step(); };
    return fmt::format("[{}, {}]", size({from.rows, to.rows}), size({from.columns, to.columns}));
}

/// Adds a clone or a transpose of each connection that has the sizes for one.
void add_borrowers(std::vector<ReadyMade>& all, const network::Model& model, const Extent& from, const Extent& to,
                   const Fields& ends) {
    for (const network::Connection& other : model.connections) {
        const std::pair its{model.layers[other.source].extent, model.layers[other.target].extent};
        for (const bool is_transpose : {true, false}) {
            if (!other.owns_weights() || its != (is_transpose ? std::pair{to, from} : std::pair{from, to})) continue;
            const char* kind = is_transpose ? "transpose" : "clone";
            ReadyMade& part = all.emplace_back(
                ReadyMade{(is_transpose ? "Transpose of " : "Clone of ") + other.name, {"connections", kind}, ends});
            part.fields.insert(part.fields.begin(), {{"kind", toml_string(kind)}, {"of", toml_string(other.name)}});
            if (other.delays.size() > 1)
                part.fields.emplace_back("delays", fmt::format("[{}]", fmt::join(other.delays, ", ")));
        }
    }
}

}  // namespace

std::vector<ReadyMade> ready_made_layers(const NetworkStudy& study, const std::optional<NetworkPart>& selected) {
    const Layer* before = selected && selected->is_layer() ? &layer_of(study, *selected) : nullptr;
    const Extent same = before != nullptr ? before->extent : Extent{32, 32, 1};
    const auto halved = [](int size) { return size % 2 == 0 ? size / 2 : size; };
    const Extent coded{halved(same.rows), halved(same.columns), 16};
    const std::string phase = std::to_string(before != nullptr ? before->phase + 1 : 1);
    const auto layer = [&](const char* title, const char* name, const char* kind, const Extent& extent, Fields more) {
        more.insert(more.begin(), {{"kind", toml_string(kind)}, {"shape", describe(extent)}, {"phase", phase}});
        return ReadyMade{title, {"layers", name}, std::move(more)};
    };
    return {layer("Linear", "linear", "linear", same, {}),
            layer("Sparse code (LCA)", "code", "lca", coded,
                  {{"tau", toml_string(fmt::format("{:g}*ms", 1e5 * study.model->dt()))},
                   {"threshold", "0.1"},
                   {"shift", "0.1"}}),
            layer("Leaky, by equations", "leaky", "equations", same,
                  {{"equations", "\"\"\"\ndV/dt = (input - V)/(10*ms) : 1\nA = tanh(V) : 1\n\"\"\""}}),
            layer("Spiking", "spiking", "equations", same,
                  {{"equations", R"("dV/dt = (input - V)/(10*ms) : 1")"},
                   {"threshold", R"("V > 0.5")"},
                   {"reset", R"("V = 0")"}})};
}

ReadyMade ready_made_frames(const std::filesystem::path& folder, const std::filesystem::path& file) {
    Extent extent{64, 64, 1};
    if (is_array_file(file)) {
        std::vector<std::string> given_later;
        arrays::Shape shape = stored_array(folder / file, given_later).shape;
        if (shape.size() == 2) shape.push_back(1);
        const auto at = [&](std::size_t from_end) {
            return static_cast<int>(std::min<arrays::Index>(shape[shape.size() - from_end], network::side_limit));
        };
        if (shape.size() >= 3) extent = {at(3), at(2), at(1)};
    }
    return {"",
            {"layers", "image"},
            {{"kind", R"("input")"},
             {"shape", describe(extent)},
             {"file", toml_string(file.generic_string())},
             {"period", "500"}}};
}

std::string dictionary_study_text(const std::filesystem::path& images) {
    const auto example = std::ranges::find(resources(), "examples/edges.toml", &Resource::path);
    // Without the comment on the example's own images.
    const std::string text(example->text.substr(example->text.find("format =")));
    return with_value(text, {"layers", "image", "file"},
                      toml_string(std::filesystem::absolute(images).generic_string()));
}

std::vector<ReadyMade> ready_made_connections(const NetworkStudy& study, const NetworkPart& source,
                                              const NetworkPart& target) {
    if (!source.is_layer() || !target.is_layer() || target.kind == NetworkPart::Kind::InputLayer) return {};
    const Extent& from = layer_of(study, source).extent;
    const Extent& to = layer_of(study, target).extent;
    const Fields ends{{"source", toml_string(source.name())}, {"target", toml_string(target.name())}};
    std::vector<ReadyMade> all;
    const auto add = [&](const char* title, const char* name, Fields fields) {
        fields.insert(fields.begin() + (fields[0].first == "kind" ? 1 : 0), ends.begin(), ends.end());
        all.push_back({title, {"connections", name}, std::move(fields)});
    };
    if (PatchAxis{from.rows, to.rows}.has_scale() && PatchAxis{from.columns, to.columns}.has_scale()) {
        const std::pair<std::string, std::string> random{"weights", R"-("randn()")-"};
        add("Random patches", "patches", {{"patch", patch_text(from, to, 2)}, random, {"normalize", R"("l2")"}});
        add("Dictionary that learns", "dictionary",
            {{"channel", R"("inhibit")"},
             {"patch", patch_text(from, to, 3)},
             random,
             {"normalize", R"("l2")"},
             {"learning", "{ rate = 1, period = 500 }"}});
    }
    add_borrowers(all, *study.model, from, to, ends);
    if (from == to) {
        add("Identity", "copy", {{"kind", R"("identity")"}});
    } else if (from.rows % to.rows == 0 && from.columns % to.columns == 0 && from.features == to.features) {
        add("Pool", "pool", {{"kind", R"("pool")"}, {"operation", R"("max")"}});
    }
    return all;
}

std::vector<ReadyMade> ready_made_layer_monitors(const NetworkStudy& study, const NetworkPart& source) {
    const auto state = [&](const char* title, const char* name, const char* variable) {
        return ReadyMade{title,
                         {"monitors", name},
                         {{"kind", R"("state")"},
                          {"source", toml_string(source.name())},
                          {"variables", "[" + toml_string(variable) + "]"}}};
    };
    std::vector all{source.is_layer() ? state("Traces of A", "traces", "A")
                                      : state("Traces of weights", "traces", "weights")};
    all[0].fields.emplace_back("record", R"(":3")");
    if (!source.is_layer()) return all;
    if (layer_of(study, source).active >= 0) all.push_back(state("Share of active neurons", "sparsity", "active"));
    if (layer_of(study, source).error >= 0) all.push_back(state("Reconstruction error", "quality", "error"));
    return all;
}

std::vector<std::string> valid_patches(const NetworkStudy& study, const NetworkPart& connection) {
    const auto extent = [&](const FieldPath& end) {
        return layer_of(study, part_at(study, end).value_or(NetworkPart{})).extent;
    };
    std::vector<std::string> patches(offered_patches);
    for (int rank = 0; rank < offered_patches; ++rank)
        patches[rank] = patch_text(extent(connection.source), extent(connection.target), rank);
    return patches;
}

}  // namespace concord::study
