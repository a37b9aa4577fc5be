#include "core/network/kernels/cells.hpp"

#include <algorithm>

namespace concord::network {

CellAxis::CellAxis(const PatchAxis& axis, int joined)
    : first_neuron(axis.target > axis.source ? axis.start(0) % axis.growth() : 0),
      first_tap(axis.reaching(0).first),
      size(joined * axis.growth()),
      stride(joined * axis.stride()),
      window(axis.reaching(0).size() + (joined - 1) * axis.stride()),
      cells(pieces(axis.target - first_neuron, size)) {}

CellPlan::CellPlan(const Geometry& geometry, int joined, int granule, int its_width)
    : rows(geometry.rows, 1),
      columns(geometry.columns, joined),
      run(static_cast<int>(checked_size(1.0 * columns.size * geometry.target_features))),
      padded_run(pieces(run, granule) * granule),
      width(its_width),
      panels(pieces(static_cast<std::int64_t>(rows.size) * padded_run, width)),
      taps(static_cast<int>(checked_size(1.0 * rows.window * columns.window * geometry.source_features))) {}

int CellPlan::most_joined(const Geometry& geometry) {
    constexpr std::int64_t widest_run = 256;
    const std::int64_t filling = widest_run / (1L * geometry.columns.growth() * geometry.target_features) + 1;
    return static_cast<int>(std::min<std::int64_t>({32, filling, CellAxis(geometry.columns, 1).cells}));
}

CellMatrix::CellMatrix(const Delivery& delivery, const CellPlan& plan, Stages& stages)
    : delivery_(delivery),
      plan_(plan),
      weights_(delivery.store.blank(delivery.store.real(), checked_size(1.0 * delivery.connection.geometry.arbors *
                                                                        plan.panels * plan.taps * plan.width))) {
    stages.push_back(delivery.layout_stage(weight_positions(), weights_));
}

std::vector<int> CellMatrix::weight_positions() const {
    const Geometry& geometry = delivery_.connection.geometry;
    const int row_taps = plan_.columns.window * geometry.source_features;
    std::vector<int> positions(size(), -1);
    for (int column = 0; column < plan_.rows.size * plan_.padded_run; ++column) {
        const int place = column % plan_.padded_run;
        if (place >= plan_.run) continue;
        const std::array to{plan_.rows.first_neuron + column / plan_.padded_run,
                            plan_.columns.first_neuron + place / geometry.target_features,
                            place % geometry.target_features};
        for (int tap = 0; tap < plan_.rows.window * row_taps; ++tap) {
            const std::array from{plan_.rows.first_tap + tap / row_taps,
                                  plan_.columns.first_tap + tap % row_taps / geometry.source_features,
                                  tap % geometry.source_features};
            positions[(column / plan_.width * plan_.taps + tap) * plan_.width + column % plan_.width] =
                delivery_.stored_weight(from, to);
        }
    }
    return positions;
}

void CellMatrix::at_neuron(LayerWriter& writer, std::array<Term, 2> cell, Term row, Term place,
                           const std::function<void(Term)>& body) const {
    const Extent& extent = delivery_.target.extent;
    const Term cells = writer.size(plan_.rows.cells);
    const Term height = writer.size(plan_.rows.size);
    const Term run = writer.size(plan_.run);
    const Term length = writer.size(extent.row_size());
    const Term y = modulo(cell[0], cells) * height + writer.size(plan_.rows.first_neuron) + row;
    const Term x = cell[1] * run + writer.size(1L * plan_.columns.first_neuron * extent.features) + place;
    const Term is_in_cell = both(row < height, place < run);
    writer.when(both(is_in_cell, both(is_within(y, writer.size(extent.rows)), is_within(x, length))),
                [&] { body((cell[0] / cells * writer.size(extent.rows) + y) * length + x); });
}

}  // namespace concord::network
