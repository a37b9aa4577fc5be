#include "core/network/kernels/source_patches.hpp"

namespace concord::network {

SourcePatches::SourcePatches(const Delivery& delivery, Stages& stages)
    : delivery_(delivery),
      geometry_(delivery.connection.geometry),
      rows_(delivery.store, geometry_.rows, delivery.is_mirrored()),
      columns_(delivery.store, geometry_.columns, delivery.is_mirrored()),
      weights_(&delivery.store.variable(delivery.connection.weights)) {
    if (delivery.connection.kind != ConnectionKind::Transpose) return;
    weights_ = &delivery.store.blank(delivery.store.real(), padded(geometry_.arbors * geometry_.arbor_size()));
    stages.push_back(delivery.layout_stage(transposed_positions(), *weights_));
}

std::vector<int> SourcePatches::transposed_positions() const {
    const auto& [rows, columns, source_features, target_features, arbors] = geometry_;
    std::vector<int> positions;
    positions.reserve(geometry_.arbor_size());
    for (int patch = 0; patch < geometry_.patches(); ++patch) {
        const int kernel = patch / source_features;
        const std::array from{rows.user_of(kernel / columns.kernels()), columns.user_of(kernel % columns.kernels()),
                              patch % source_features};
        for (int place = 0; place < geometry_.patch_size(); ++place) {
            positions.push_back(delivery_.stored_weight(
                from, {rows.start(from[0]) + place / geometry_.patch_row_size(),
                       columns.start(from[1]) + place / target_features % columns.patch, place % target_features}));
        }
    }
    return positions;
}

Terms SourcePatches::visit(LayerWriter& writer, int arbor, std::array<Term, 3> image_row_column, const Terms& carried,
                           const std::function<Term(Term)>& is_active,
                           const std::function<Terms(const Position&)>& body) const {
    const Term y = image_row_column[1];
    const Term x = image_row_column[2];
    const Term row = writer.entry(rows_.neurons, y);
    const Term column = writer.entry(columns_.neurons, x);
    return writer.builder().when(both(0 <= row, 0 <= column), carried, [&] {
        const Term number =
            (image_row_column[0] * writer.size(geometry_.rows.source) + row) * writer.size(geometry_.columns.source) +
            column;
        return writer.builder().when(is_active(number), carried, [&] {
            const std::pair<Buffer*, Term> source = writer.activity(delivery_.reading(arbor));
            const Term features = writer.size(geometry_.source_features);
            const Term kernel = writer.entry(rows_.kernels, y) * writer.size(geometry_.columns.kernels()) +
                                writer.entry(columns_.kernels, x);
            return body({number, source.first, source.second + number * features,
                         writer.index(writer.number(arbor * geometry_.arbor_size())) +
                             kernel * features * writer.size(geometry_.patch_size()),
                         writer.entry(rows_.starts, y), writer.entry(columns_.starts, x)});
        });
    });
}

}  // namespace concord::network
