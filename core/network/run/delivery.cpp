// Chooses the launches that deliver a connection. Shared weights have two ways, and the device takes one in each step.
#include "core/network/run/delivery.hpp"

#include <algorithm>

#include "core/network/run/convolution.hpp"
#include "core/network/run/scatter.hpp"
#include "core/network/run/stages.hpp"

namespace concord::network {
namespace {

/// Reasoned, not measured: a gather has none of a tile's reuse.
constexpr double gpu_sparse_below = 0.1;

bool may_be_sparse(const Network& network, const Layer& layer) {
    if (layer.frames < 0) return layer.may_be_sparse;
    const std::vector<double>& frames = network.values[layer.frames];
    return 2 * std::count(frames.begin(), frames.end(), 0.0) > std::ssize(frames);
}

/// An identity is a pool of one neuron.
Stage pool_stage(const Delivery& delivery) {
    const Extent& from = delivery.source.extent;
    const Extent& to = delivery.target.extent;
    const Pooling pooling = delivery.connection.pooling;
    LayerWriter writer(delivery.store, delivery.operation, LayerWriter::Lanes::Vector);
    const std::pair<Buffer*, Term> source = writer.activity(delivery.reading(0));
    const auto pooled = [&](Term row, Term column) {
        const Term down = writer.size(from.rows / to.rows);
        const Term across = writer.size(from.columns / to.columns);
        const Term features = writer.size(to.features);
        const Term length = writer.size(from.row_size());
        const Term first = source.second + row * down * length + column + column / features * (across - 1) * features;
        const Term start = pooling == Pooling::Max ? writer.load(*source.first, first) : writer.zero();
        const Term all = writer.builder().loop(down * across, {start}, [&](Term k, const Terms& so_far) {
            const Term value = writer.load(*source.first, first + (k / across * length + modulo(k, across) * features));
            return Terms{pooling == Pooling::Max ? maximum(so_far[0], value) : so_far[0] + value};
        })[0];
        return pooling == Pooling::Mean ? all / convert(all.type(), down * across) : all;
    };
    writer.for_rows(writer.model().batch * to.rows, to.row_size(), [&](Term row, Term column) {
        const Term neuron = row * writer.size(to.row_size()) + column;
        delivery.deposit(writer, neuron,
                         from == to ? writer.load(*source.first, source.second + neuron) : pooled(row, column),
                         delivery.is_first(0));
    });
    return writer.finish();
}

int least_dense(const Delivery& delivery, const Convolution& convolution, const Scatter& scatter) {
    const Tuning& tuning = delivery.store.tuning();
    const double size = delivery.store.network().sizes[delivery.source.population];
    double count = tuning.is_processor ? convolution.cycles() / scatter.cycles_for_each() : gpu_sparse_below * size;
    if (tuning.sparse_below) count = *tuning.sparse_below * size;
    return static_cast<int>(std::min(count, size + 1));
}

}  // namespace

Delivery::Delivery(Store& its_store, int its_operation)
    : store(its_store),
      operation(its_operation),
      connection(store.model().connections[store.model().schedule[operation].subject]),
      source(store.model().layers[connection.source]),
      target(store.model().layers[connection.target]) {
    for (const Operation& earlier : std::span(store.model().schedule).first(operation)) {
        if (earlier.kind == Operation::Kind::Deliver && earlier.population == target.population)
            is_first_connection = false;
    }
}

Reading Delivery::reading(int arbor) const {
    return {connection.source, connection.delays[arbor], source.phase < target.phase};
}

int Delivery::stored_weight(std::array<int, 3> from, std::array<int, 3> to) const {
    if (connection.kind != ConnectionKind::Transpose) return connection.geometry.weight_between(from, to);
    return connection.geometry.transposed().weight_between(to, from);
}

int Delivery::stored_arbor_size() const {
    return store.network().size_of(store.model().variables[connection.weights]) / connection.geometry.arbors;
}

void Delivery::deposit(LayerWriter& writer, Term position, Term amount, bool replaces) const {
    Buffer& input = store.variable(target.input);
    if (!writer.is_processor()) {
        const Term before = writer.load_if(equal(writer.number(replaces ? 1 : 0), 0), input, position);
        return writer.put(input, position, before + amount * convert(store.real(), writer.number(connection.sign)));
    }
    const Term before = replaces ? writer.zero() : writer.load(input, position);
    writer.put(input, position, connection.sign > 0 ? before + amount : before - amount);
}

Stage Delivery::layout_stage(std::vector<int> positions, Buffer& laid_out) const {
    const auto count = static_cast<int>(positions.size());
    Buffer& table = store.integers(std::move(positions));
    LayerWriter writer(store, operation, LayerWriter::Lanes::Vector);
    writer.for_rows(connection.geometry.arbors, count, [&](Term arbor, Term place) {
        const Term stored = writer.entry(table, place);
        writer.put(laid_out, arbor * writer.size(count) + place,
                   writer.load_if(0 <= stored, store.variable(connection.weights),
                                  arbor * writer.size(stored_arbor_size()) + stored));
    });
    Stage stage = writer.finish();
    stage.lays_out = connection.weights;
    return stage;
}

std::vector<Stage> delivery_stages(Store& store, int operation) {
    const Delivery delivery(store, operation);
    if (delivery.connection.weights < 0) return {pool_stage(delivery)};
    const bool is_shared = delivery.connection.geometry.rows.is_shared;
    std::vector<Stage> stages;
    std::optional<Convolution> convolution;
    std::optional<Scatter> scatter;
    if (is_shared) convolution.emplace(delivery, stages);
    if (!is_shared || may_be_sparse(store.network(), delivery.source)) scatter.emplace(delivery, stages);
    Density density;
    if (convolution && scatter) density = {&store.integers({0}), least_dense(delivery, *convolution, *scatter)};
    for (int arbor = 0; arbor < delivery.connection.geometry.arbors; ++arbor) {
        if (scatter) scatter->add_stages(arbor, density, stages);
        if (convolution) convolution->add_stages(arbor, density, stages);
    }
    return stages;
}

}  // namespace concord::network
