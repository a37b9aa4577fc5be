#include "core/network/run/scatter.hpp"

namespace concord::network {
namespace {

using kernel::Type;
using Lanes = LayerWriter::Lanes;

int source_size(const Delivery& delivery) {
    return delivery.store.network().sizes[delivery.source.population];
}

Stage clearing(const Delivery& delivery, Buffer& count) {
    LayerWriter writer(delivery.store, delivery.operation, 1);
    writer.put(count, 0, writer.builder().integer(0));
    return writer.finish();
}

}  // namespace

Scatter::Scatter(const Delivery& delivery, std::vector<Stage>& stages)
    : delivery_(delivery),
      geometry_(delivery.connection.geometry),
      rows_(delivery.store, geometry_.rows, delivery.is_mirrored()),
      columns_(delivery.store, geometry_.columns, delivery.is_mirrored()),
      features_(delivery.store.blank(Type::Int32, source_size(delivery))),
      counts_(delivery.store.blank(Type::Int32, source_size(delivery) / geometry_.source_features)),
      weights_(&delivery.store.variable(delivery.connection.weights)) {
    if (delivery.connection.kind != ConnectionKind::Transpose) return;
    weights_ = &delivery.store.blank(delivery.store.real(), padded(geometry_.arbors * geometry_.arbor_size()));
    stages.push_back(delivery.layout_stage(transposed_positions(), *weights_));
}

std::vector<int> Scatter::transposed_positions() const {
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

double Scatter::cycles_for_each() const {
    const int vectors =
        geometry_.rows.patch * pieces(geometry_.patch_row_size(), delivery_.store.tuning().vector_lanes);
    // Few features cannot share the cost of adding a sum to the target.
    return vectors * (3 + 12.0 / (3 + geometry_.source_features)) + 10;
}

void Scatter::add_stages(int arbor, const Density& density, std::vector<Stage>& stages) const {
    if (density.count != nullptr) stages.push_back(clearing(delivery_, *density.count));
    stages.push_back(listing(arbor, density));
    stages.push_back(delivery_.store.tuning().is_processor ? scattering(arbor, density) : collecting(arbor, density));
}

Stage Scatter::listing(int arbor, const Density& density) const {
    LayerWriter writer(delivery_.store, delivery_.operation, Lanes::One);
    kernel::Builder& builder = writer.builder();
    const std::pair<Buffer*, Term> source = writer.activity(delivery_.reading(arbor));
    const Term features = writer.size(geometry_.source_features);
    const auto list = [&](Term position) {
        const Term first = position * features;
        // Every feature is written, and an inactive one is then overwritten: that needs no branch.
        const Term end = builder.loop(features, {first}, [&](Term feature, const Terms& next) {
            writer.put(features_, next[0], convert(Type::Int32, feature));
            const Term is_silent = equal(writer.load(*source.first, source.second + first + feature), 0);
            return Terms{next[0] + select(is_silent, builder.integer(0, first.type()), 1)};
        })[0];
        const Term count = convert(Type::Int32, end - first);
        writer.put(counts_, position, count);
        return count;
    };
    const int run = writer.is_processor() ? geometry_.columns.source : 1;
    writer.for_each(
        source_size(delivery_) / geometry_.source_features / run, 8.0 * source_size(delivery_), [&](Term unit) {
            const Term count = builder.sum(writer.size(run), Type::Int32, 1,
                                           [&](Term k) { return Terms{list(unit * writer.size(run) + k)}; })[0];
            if (density.count != nullptr)
                writer.when(0 < count,
                            [&] { builder.atomic_add(writer.use(*density.count), builder.integer(0), count); });
        });
    return writer.finish();
}

Terms Scatter::visit(LayerWriter& writer, int arbor, std::array<Term, 3> image_row_column, const Terms& carried,
                     const std::function<Terms(const Active&)>& body) const {
    const Term y = image_row_column[1];
    const Term x = image_row_column[2];
    const Term row = writer.entry(rows_.neurons, y);
    const Term column = writer.entry(columns_.neurons, x);
    return writer.builder().when(both(0 <= row, 0 <= column), carried, [&] {
        const Term position =
            (image_row_column[0] * writer.size(geometry_.rows.source) + row) * writer.size(geometry_.columns.source) +
            column;
        const Term count = writer.entry(counts_, position);
        return writer.builder().when(0 < count, carried, [&] {
            const std::pair<Buffer*, Term> source = writer.activity(delivery_.reading(arbor));
            const Term features = writer.size(geometry_.source_features);
            const Term kernel = writer.entry(rows_.kernels, y) * writer.size(geometry_.columns.kernels()) +
                                writer.entry(columns_.kernels, x);
            return body({source.first, position * features, source.second + position * features,
                         writer.index(writer.number(arbor * geometry_.arbor_size())) +
                             kernel * features * writer.size(geometry_.patch_size()),
                         count, writer.entry(rows_.starts, y), writer.entry(columns_.starts, x)});
        });
    });
}

void Scatter::add_patches(LayerWriter& writer, const Active& active, Term image, std::array<Term, 2> band) const {
    const int lanes = writer.lanes();
    const int patch_row = geometry_.patch_row_size();
    const PatchBlocks blocks(geometry_, lanes, delivery_.store.tuning().sum_registers);
    const Extent& extent = delivery_.target.extent;
    const auto add_block = [&](std::pair<Term, Term> rows, std::pair<Term, Term> vectors) {
        const Term first_place = vectors.first * lanes + writer.lane();
        const Terms zeros(blocks.size(), writer.zero());
        const Terms sums = writer.builder().loop(active.count, zeros, [&](Term entry, Terms so_far) {
            const Term feature = writer.entry(features_, active.first_entry + entry);
            const Term value = writer.load(*active.activity, active.first_value + feature);
            const Term first =
                active.first_weight + feature * geometry_.patch_size() + rows.first * patch_row + first_place;
            for (int k = 0; k < blocks.size(); ++k) {
                const int offset = k / blocks.vectors.each * patch_row + k % blocks.vectors.each * lanes;
                so_far[k] = so_far[k] + value * writer.load(*weights_, first + offset);
            }
            return so_far;
        });
        for (int r = 0; r < blocks.rows.each; ++r) {
            const Term y = active.top + rows.first + r;
            writer.when(both(rows.second <= rows.first + r, both(band[0] <= y, y < band[1])), [&] {
                for (int v = 0; v < blocks.vectors.each; ++v) {
                    // Compared in 32 bits, which take half the registers.
                    const Term place =
                        convert(Type::Int32, vectors.first * lanes + v * lanes) + writer.builder().lane();
                    const Term x = convert(Type::Int32, active.left * extent.features) + place;
                    const Term is_new = both(convert(Type::Int32, vectors.second * lanes) <= place, place < patch_row);
                    writer.when(both(is_new, is_within(x, writer.builder().integer(extent.row_size()))), [&] {
                        const Term start =
                            (image * extent.rows + y) * extent.row_size() + active.left * extent.features;
                        delivery_.deposit(writer, start + v * lanes + first_place, sums[r * blocks.vectors.each + v],
                                          false);
                    });
                }
            });
        }
    };
    writer.repeat(writer.size(blocks.rows.count), [&](Term down) {
        const std::pair<Term, Term> rows = PatchBlocks::start(writer, blocks.rows, down);
        const Term top = active.top + rows.first;
        writer.when(both(band[0] < top + blocks.rows.each, top < band[1]), [&] {
            writer.repeat(writer.size(blocks.vectors.count),
                          [&](Term across) { add_block(rows, PatchBlocks::start(writer, blocks.vectors, across)); });
        });
    });
}

Stage Scatter::scattering(int arbor, const Density& density) const {
    LayerWriter writer(delivery_.store, delivery_.operation, Lanes::Vector);
    const Extent& extent = delivery_.target.extent;
    const std::pair<Term, Term> own =
        writer.share(1L * writer.model().batch * extent.rows, 0.1 * source_size(delivery_) * geometry_.patch_size());
    const auto clear = [&] {
        const Term first = own.first * extent.row_size();
        const Term count = (own.second - own.first) * extent.row_size();
        writer.repeat((count + (writer.lanes() - 1)) / writer.lanes(), [&](Term vector) {
            const Term place = vector * writer.lanes() + writer.lane();
            writer.when(place < count, [&] {
                writer.put(delivery_.store.variable(delivery_.target.input), first + place, writer.zero());
            });
        });
    };
    const auto add_image = [&](Term image) {
        const std::array band{maximum(own.first - image * extent.rows, 0),
                              minimum(own.second - image * extent.rows, extent.rows)};
        const Term first = writer.entry(rows_.firsts, band[0]);
        const Term end = writer.entry(rows_.firsts, band[1] - 1) + geometry_.rows.reaching(0).size();
        writer.repeat(end - first, [&](Term row) {
            writer.repeat(writer.size(geometry_.columns.extended()), [&](Term column) {
                visit(writer, arbor, {image, first + row, column}, {}, [&](const Active& active) {
                    add_patches(writer, active, image, band);
                    return Terms{};
                });
            });
        });
    };
    writer.when(writer.is_sparse(density), [&] {
        if (delivery_.is_first(arbor)) clear();
        const Term first = own.first / extent.rows;
        writer.repeat((own.second - 1) / extent.rows + 1 - first, [&](Term image) { add_image(first + image); });
    });
    return writer.finish();
}

Stage Scatter::collecting(int arbor, const Density& density) const {
    LayerWriter writer(delivery_.store, delivery_.operation, Lanes::One);
    kernel::Builder& builder = writer.builder();
    const Extent& extent = delivery_.target.extent;
    const auto collect = [&](Term row, Term place) {
        const Term features = writer.size(extent.features);
        const Term y = modulo(row, writer.size(extent.rows));
        const Term image = row / writer.size(extent.rows);
        const Term first_row = writer.entry(rows_.firsts, y);
        const Term first_column = writer.entry(columns_.firsts, place / features);
        const Term patch_size = writer.size(geometry_.patch_size());
        const auto add_active = [&](const Active& active, const Terms& before) {
            const Term first = active.first_weight + (y - active.top) * writer.size(geometry_.patch_row_size()) +
                               place - active.left * features;
            return builder.loop(active.count, before, [&](Term entry, const Terms& sum) {
                const Term feature = writer.entry(features_, active.first_entry + entry);
                return Terms{sum[0] + writer.load(*active.activity, active.first_value + feature) *
                                          writer.load(*weights_, first + feature * patch_size)};
            });
        };
        const Terms total = builder.loop(
            writer.size(geometry_.rows.reaching(0).size()), {writer.zero()}, [&](Term down, const Terms& above) {
                return builder.loop(
                    writer.size(geometry_.columns.reaching(0).size()), above, [&](Term across, const Terms& sum) {
                        return visit(writer, arbor, {image, first_row + down, first_column + across}, sum,
                                     [&](const Active& active) { return add_active(active, sum); });
                    });
            });
        delivery_.deposit(writer, row * writer.size(extent.row_size()) + place, total[0], delivery_.is_first(arbor));
    };
    writer.when(writer.is_sparse(density),
                [&] { writer.for_rows(writer.model().batch * extent.rows, extent.row_size(), collect); });
    return writer.finish();
}

}  // namespace concord::network
