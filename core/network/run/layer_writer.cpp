#include "core/network/run/layer_writer.hpp"

#include <algorithm>

namespace concord::network {
namespace {

using kernel::Type;

Buffer& table_of(Store& store, Interval positions, const std::function<int(int)>& entry) {
    std::vector<int> entries(positions.size());
    for (int k = 0; k < positions.size(); ++k) entries[k] = entry(positions.first + k);
    return store.integers(std::move(entries));
}

PatchBlocks::Axis balanced(int total, int limit) {
    const int count = pieces(total, std::max(limit, 1));
    return {total, pieces(total, count), count};
}

int lanes_of(const Tuning& tuning, LayerWriter::Lanes lanes) {
    if (!tuning.is_processor) return tuning.lanes;
    return lanes == LayerWriter::Lanes::One ? 1 : tuning.vector_lanes;
}

}  // namespace

std::size_t checked_size(double size) {
    if (size > 2e9) throw ComputeError("a connection needs a work array of over 2e9 values; make the batch smaller");
    return static_cast<std::size_t>(size);
}

LayerWriter::LayerWriter(Store& store, int operation, Lanes lanes)
    : LayerWriter(store, operation, lanes_of(store.tuning(), lanes)) {}

LayerWriter::LayerWriter(Store& store, int operation, int lanes)
    : Writer(store, operation, lanes, {}, Rounding::MayFuse) {}

Term LayerWriter::size(std::int64_t value) {
    return is_processor() ? builder().integer(value, Type::Int64) : number(static_cast<int>(value));
}

Term LayerWriter::index(Term integer) const {
    return is_processor() ? convert(Type::Int64, integer) : integer;
}

Term LayerWriter::load_if(Term condition, Buffer& values, Term position) {
    return builder().when(condition, {zero()}, [&] { return Terms{load(values, position)}; })[0];
}

std::pair<Buffer*, Term> LayerWriter::activity(const Reading& reading) {
    const Layer& layer = model().layers[reading.layer];
    if (reading.delay == 0) return {&store().variable(layer.activity), size(0)};
    const Term update = step() + number((reading.has_updated ? 1 : 0) + layer.depth - reading.delay);
    return {&store().variable(layer.history),
            index(modulo(update, number(layer.depth))) * size(store().network().sizes[layer.population])};
}

Term LayerWriter::is_dense(const Density& density) {
    if (density.count == nullptr) return builder().constant(Type::Bool, 1);
    return number(density.least_dense) <= load(*density.count, 0);
}

Term LayerWriter::is_sparse(const Density& density) {
    return density.count == nullptr ? builder().constant(Type::Bool, 1) : negation(is_dense(density));
}

std::pair<Term, Term> LayerWriter::share(std::int64_t count, double work) {
    const std::int64_t parts = std::min<std::int64_t>(store().tuning().parts_for(work), count);
    blocks_ = parts;
    const Term block = index(builder().block());
    const Term divisor = index(number(static_cast<int>(parts)));
    return {block * size(count) / divisor, (block + 1) * size(count) / divisor};
}

void LayerWriter::for_each(std::int64_t count, double work, const std::function<void(Term)>& body) {
    if (!is_processor()) {
        blocks_ = pieces(count, lanes());
        return when(builder().item() < size(count), [&] { body(builder().item()); });
    }
    const std::pair<Term, Term> own = share(count, work);
    repeat(own.second - own.first, [&](Term unit) { body(own.first + unit); });
}

void LayerWriter::for_rows(int rows, int length, const std::function<void(Term, Term)>& body) {
    const std::int64_t count = static_cast<std::int64_t>(rows) * length;
    const Term end = size(length);
    if (!is_processor()) return for_each(count, 0, [&](Term item) { body(item / end, modulo(item, end)); });
    for_each(rows, 2.0 * static_cast<double>(count), [&](Term row) {
        repeat(size(length / lanes()), [&](Term vector) { body(row, vector * lanes() + lane()); });
        const Term last = size(length - length % lanes()) + lane();
        if (length % lanes() > 0) when(last < end, [&] { body(row, last); });
    });
}

Bordered::Bordered(Store& store, const Extent& its_extent, Interval its_rows, Interval columns, bool is_mirrored)
    : extent(its_extent),
      first_column(columns.first),
      rows(its_rows.size()),
      row_size(static_cast<int>(checked_size(1.0 * columns.size() * extent.features))),
      values(store.blank(store.real(), checked_size(1.0 * store.model().batch * rows * row_size))),
      source_rows(table_of(store, its_rows, [&](int row) { return within_layer(row, extent.rows, is_mirrored); })) {
    if (!is_mirrored) return;
    source_places = &table_of(store, {0, row_size}, [&](int place) {
        return within_layer(first_column + place / extent.features, extent.columns, true) * extent.features +
               place % extent.features;
    });
}

Stage Bordered::filling(Store& store, int operation, const Reading& reading, const Density& density) const {
    LayerWriter writer(store, operation, LayerWriter::Lanes::Vector);
    const std::pair<Buffer*, Term> source = writer.activity(reading);
    const auto fill = [&](Term row, Term column) {
        const Term image = row / writer.size(rows);
        const Term shown = writer.entry(source_rows, row - image * writer.size(rows));
        const Term start = source.second + (image * writer.size(extent.rows) + shown) * writer.size(extent.row_size());
        const Term place = column + writer.size(static_cast<std::int64_t>(first_column) * extent.features);
        const Term is_inside = both(0 <= shown, is_within(place, writer.size(extent.row_size())));
        Term value = writer.load_if(is_inside, *source.first, start + place);
        if (source_places != nullptr) {
            value = writer.builder().when(negation(is_inside), {value}, [&] {
                return Terms{writer.load(*source.first, start + writer.entry(*source_places, column))};
            })[0];
        }
        writer.put(values, row * writer.size(row_size) + column, value);
    };
    writer.when(writer.is_dense(density), [&] { writer.for_rows(store.model().batch * rows, row_size, fill); });
    return writer.finish();
}

AxisTables::AxisTables(Store& store, const PatchAxis& axis, bool is_mirrored)
    : neurons(table_of(store, axis.with_margins(), [&](int k) { return within_layer(k, axis.source, is_mirrored); })),
      kernels(table_of(store, axis.with_margins(), [&](int k) { return axis.kernel(k); })),
      starts(table_of(store, axis.with_margins(), [&](int k) { return axis.start(k); })),
      firsts(table_of(store, {0, axis.target}, [&](int k) { return axis.reaching(k).first + axis.margin(); })) {}

PatchBlocks::PatchBlocks(const Geometry& geometry, int width, int registers)
    : vectors(balanced(pieces(geometry.patch_row_size(), width), registers)),
      rows(balanced(geometry.rows.patch, registers / vectors.each)) {}

std::pair<Term, Term> PatchBlocks::start(LayerWriter& writer, const Axis& axis, Term block) {
    const Term fresh = block * axis.each;
    return {minimum(fresh, writer.size(axis.total - axis.each)), fresh};
}

}  // namespace concord::network
