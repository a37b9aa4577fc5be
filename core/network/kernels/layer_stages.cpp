// What layers do without weights: show frames, keep their history, and sum themselves up.
#include "core/network/kernels/mapping.hpp"
#include "core/network/kernels/stages.hpp"

namespace concord::network {
namespace {

/// The active neurons, the squares of the activity, and those of its original.
constexpr int sums_in_summary = 3;

const Layer& layer_of(const Store& store, int operation) {
    return store.model().layers[store.model().schedule[operation].subject];
}

Stage partial_sums(Store& store, int operation, Buffer& partials, int parts) {
    const Layer& layer = layer_of(store, operation);
    const int size = store.network().sizes[layer.population];
    const Layer& original = layer.original < 0 ? layer : store.model().layers[layer.original];
    LayerWriter writer(store, operation, store.tuning().lanes);
    const Term part = writer.index(writer.builder().block()) * writer.lanes() + writer.index(writer.builder().lane());
    const Terms sums =
        writer.builder().sum(writer.size(pieces(size, parts)), store.real(), sums_in_summary, [&](Term k) {
            const Term neuron = k * writer.size(parts) + part;
            const Term value = writer.load_if(neuron < writer.size(size), store.variable(layer.activity), neuron);
            const Term whole = writer.load_if(neuron < writer.size(size), store.variable(original.activity), neuron);
            return Terms{select(equal(value, 0), writer.zero(), 1), value * value, whole * whole};
        });
    for (int k = 0; k < sums_in_summary; ++k) writer.put(partials, part + writer.size(1L * k * parts), sums[k]);
    writer.set_blocks(parts / writer.lanes());
    return writer.finish();
}

}  // namespace

Stage show_stage(Store& store, int operation) {
    const Model& model = store.model();
    const Layer& layer = layer_of(store, operation);
    const Extent& extent = layer.extent;
    LayerWriter writer(store, operation, LayerWriter::Lanes::Vector);
    const Term period = writer.number(layer.period);
    const auto wide = [&](int value) { return convert(kernel::Type::Int64, writer.number(value)); };
    const Term frames = wide(model.variables[layer.frames].size / extent.size());
    const Term first = modulo(convert(kernel::Type::Int64, writer.step() / period) * wide(model.batch), frames);
    const Term first_row = writer.index(convert(kernel::Type::Int32, first)) * writer.size(extent.rows);
    writer.when(equal(modulo(writer.step(), period), 0), [&] {
        writer.for_rows(model.batch * extent.rows, extent.row_size(), [&](Term row, Term column, Term neuron) {
            const Term length = writer.size(extent.row_size());
            const Term shown =
                modulo(first_row + row, writer.size(model.variables[layer.frames].size / extent.row_size()));
            writer.put(store.variable(layer.activity), neuron,
                       writer.load(store.variable(layer.frames), shown * length + column));
        });
    });
    return writer.finish();
}

Stage remember_stage(Store& store, int operation) {
    const Layer& layer = layer_of(store, operation);
    LayerWriter writer(store, operation, LayerWriter::Lanes::Vector);
    // It takes the place of the oldest.
    const std::pair<Buffer*, Term> oldest = writer.activity({writer.operation().subject, layer.depth});
    writer.for_rows(store.model().batch * layer.extent.rows, layer.extent.row_size(), [&](Term, Term, Term neuron) {
        writer.put(*oldest.first, oldest.second + neuron, writer.load(store.variable(layer.activity), neuron));
    });
    return writer.finish();
}

Stages summary_stages(Store& store, int operation) {
    const Layer& layer = layer_of(store, operation);
    const int parts = store.tuning().lanes * store.mapping().traits.summing_blocks;
    Buffer& partials = store.blank(store.real(), static_cast<std::size_t>(sums_in_summary) * parts);
    LayerWriter writer(store, operation, 1);
    const Term count = writer.size(parts);
    const Terms sums = writer.builder().sum(count, store.real(), sums_in_summary, [&](Term part) {
        return Terms{writer.load(partials, part), writer.load(partials, part + count),
                     writer.load(partials, part + 2 * count)};
    });
    if (layer.active >= 0)
        writer.put(store.variable(layer.active), 0, sums[0] / writer.real(store.network().sizes[layer.population]));
    if (layer.error >= 0)
        writer.put(store.variable(layer.error), 0,
                   select(0 < sums[2], kernel::apply(Op::Sqrt, {sums[1] / sums[2]}), 0));
    return {partial_sums(store, operation, partials, parts), writer.finish()};
}

}  // namespace concord::network
