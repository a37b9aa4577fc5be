#include "core/network/run/convolution.hpp"

#include <algorithm>
#include <cmath>

namespace concord::network {
namespace {

constexpr int joined_limit = 32;
constexpr int panel_vector_limit = 4;
/// A GPU's work item sums a square with this side.
constexpr int item_side = 4;

CellPlan plan_with(const Geometry& geometry, int joined, int granule, int width) {
    CellPlan plan{{geometry.rows, 1}, {geometry.columns, joined}};
    plan.run = static_cast<int>(checked_size(1.0 * plan.columns.size * geometry.target_features));
    plan.padded_run = pieces(plan.run, granule) * granule;
    plan.width = width;
    plan.panels = pieces(static_cast<std::int64_t>(plan.rows.size) * plan.padded_run, width);
    plan.taps = static_cast<int>(checked_size(1.0 * plan.rows.window * plan.columns.window * geometry.source_features));
    return plan;
}

/// For one tap. Two products or two loads take a cycle, a product's result takes four, and a vector from the second
/// cache about three.
double cycles_of_block(int vectors, int cells) {
    return std::max({vectors * cells / 2.0, 4.0, 3.0 * vectors}) + (vectors + cells) / 8.0;
}

CellPlan best_plan(const Geometry& geometry, const Tuning& tuning) {
    std::optional<CellPlan> best;
    const auto consider = [&](const CellPlan& plan) {
        if (!best || plan.cycles < best->cycles) best = plan;
    };
    const int unjoined = CellAxis(geometry.columns, 1).cells;
    for (int joined = 1; joined <= std::min(joined_limit, unjoined); ++joined) {
        if (!tuning.is_processor) {
            CellPlan plan = plan_with(geometry, joined, 1, item_side * tuning.group_side);
            plan.taps = pieces(plan.taps, tuning.group_side) * tuning.group_side;
            plan.cycles = 1.0 * plan.columns.cells * plan.panels * plan.taps;
            consider(plan);
        }
        for (int vectors = 1; tuning.is_processor && vectors <= panel_vector_limit; ++vectors) {
            CellPlan plan = plan_with(geometry, joined, tuning.vector_lanes, vectors * tuning.vector_lanes);
            // Each vector of weights takes a register too, and so does the value that they multiply.
            const int room = std::min(tuning.sum_registers, tuning.sum_registers * 4 / 3 - vectors - 1);
            for (plan.together = 1; plan.together * vectors <= room; ++plan.together) {
                plan.cycles = 1.0 * plan.rows.cells * pieces(plan.columns.cells, plan.together) * plan.panels *
                              (plan.taps * cycles_of_block(vectors, plan.together) + 3.0 * vectors * plan.together);
                consider(plan);
            }
        }
        if (1L * joined * geometry.columns.growth() * geometry.target_features > 256) break;
    }
    return best.value_or(plan_with(geometry, 1, 1, 1));
}

}  // namespace

CellAxis::CellAxis(const PatchAxis& axis, int joined)
    : first_neuron(axis.target > axis.source ? axis.start(0) % axis.growth() : 0),
      first_tap(axis.reaching(0).first),
      size(joined * axis.growth()),
      stride(joined * axis.stride()),
      window(axis.reaching(0).size() + (joined - 1) * axis.stride()),
      cells(pieces(axis.target - first_neuron, size)) {}

Convolution::Convolution(const Delivery& delivery, std::vector<Stage>& stages)
    : delivery_(delivery),
      plan_(best_plan(delivery.connection.geometry, delivery.store.tuning())),
      source_(delivery.store, delivery.source.extent, plan_.rows.read_by(plan_.rows.cells),
              plan_.columns.read_by(pieces(plan_.columns.cells, plan_.together) * plan_.together),
              delivery.is_mirrored()),
      matrix_(delivery.store.blank(delivery.store.real(), checked_size(1.0 * delivery.connection.geometry.arbors *
                                                                       plan_.panels * plan_.taps * plan_.width))) {
    stages.push_back(delivery.layout_stage(weight_positions(), matrix_));
}

std::vector<int> Convolution::weight_positions() const {
    const Geometry& geometry = delivery_.connection.geometry;
    const int row_taps = plan_.columns.window * geometry.source_features;
    std::vector<int> positions(matrix_size(), -1);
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

void Convolution::add_stages(int arbor, const Density& density, std::vector<Stage>& stages) const {
    stages.push_back(source_.filling(delivery_.store, delivery_.operation, delivery_.reading(arbor), density));
    stages.push_back(delivery_.store.tuning().is_processor ? in_registers(arbor, density) : in_tiles(arbor, density));
}

Term Convolution::window_start(LayerWriter& writer, Term cell_row, Term cell_column) const {
    const Term cells = writer.size(plan_.rows.cells);
    const Term row =
        cell_row / cells * writer.size(source_.rows) + modulo(cell_row, cells) * writer.size(plan_.rows.stride);
    return row * writer.size(source_.row_size) +
           cell_column * writer.size(1L * plan_.columns.stride * delivery_.source.extent.features);
}

void Convolution::deposit(LayerWriter& writer, int arbor, std::array<Term, 2> cell, Term row, Term place,
                          Term sum) const {
    const Extent& extent = delivery_.target.extent;
    const Term cells = writer.size(plan_.rows.cells);
    const Term height = writer.size(plan_.rows.size);
    const Term run = writer.size(plan_.run);
    const Term length = writer.size(extent.row_size());
    const Term y = modulo(cell[0], cells) * height + writer.size(plan_.rows.first_neuron) + row;
    const Term x = cell[1] * run + writer.size(1L * plan_.columns.first_neuron * extent.features) + place;
    const Term is_in_cell = both(row < height, place < run);
    writer.when(both(is_in_cell, both(is_within(y, writer.size(extent.rows)), is_within(x, length))), [&] {
        delivery_.deposit(writer, (cell[0] / cells * writer.size(extent.rows) + y) * length + x, sum,
                          delivery_.is_first(arbor));
    });
}

Stage Convolution::in_registers(int arbor, const Density& density) const {
    LayerWriter writer(delivery_.store, delivery_.operation, LayerWriter::Lanes::Vector);
    kernel::Builder& builder = writer.builder();
    const int lanes = writer.lanes();
    const int vectors = plan_.width / lanes;
    const int row_taps = plan_.taps / plan_.rows.window;
    const int unrolled = row_taps % 2 == 0 ? 2 : 1;
    const int cell_pitch = plan_.columns.stride * delivery_.source.extent.features;
    const Term first_weight = writer.index(writer.number(arbor * matrix_size()));

    const auto add_tap = [&](Term value_at, Term weights_at, Terms& sums) {
        Terms weights(vectors);
        for (int v = 0; v < vectors; ++v) weights[v] = writer.load(matrix_, weights_at + v * lanes + writer.lane());
        for (int cell = 0; cell < plan_.together; ++cell) {
            const Term value = writer.load(source_.values, value_at + cell * cell_pitch);
            for (int v = 0; v < vectors; ++v) sums[cell * vectors + v] = sums[cell * vectors + v] + value * weights[v];
        }
    };
    const auto sum_block = [&](Term cell_row, Term first_cell, Term panel) {
        const Term window = window_start(writer, cell_row, first_cell);
        const Terms zeros(static_cast<std::size_t>(vectors) * plan_.together, writer.zero());
        const Terms sums = builder.loop(writer.size(plan_.rows.window), zeros, [&](Term row, const Terms& above) {
            return builder.loop(writer.size(row_taps / unrolled), above, [&](Term turn, Terms so_far) {
                const Term values = window + row * source_.row_size + turn * unrolled;
                const Term weights =
                    first_weight + (panel * plan_.taps + row * row_taps + turn * unrolled) * plan_.width;
                for (int k = 0; k < unrolled; ++k) add_tap(values + k, weights + k * plan_.width, so_far);
                return so_far;
            });
        });
        for (int k = 0; k < std::ssize(sums); ++k) {
            const Term column = panel * plan_.width + k % vectors * lanes;
            deposit(writer, arbor, {cell_row, first_cell + k / vectors}, column / plan_.padded_run,
                    modulo(column, writer.size(plan_.padded_run)) + writer.lane(), sums[k]);
        }
    };
    writer.when(writer.is_dense(density), [&] {
        writer.for_each(1L * writer.model().batch * plan_.rows.cells, cycles() * lanes, [&](Term cell_row) {
            writer.repeat(writer.size(plan_.panels), [&](Term panel) {
                writer.repeat(writer.size(pieces(plan_.columns.cells, plan_.together)),
                              [&](Term block) { sum_block(cell_row, block * plan_.together, panel); });
            });
        });
    });
    return writer.finish();
}

// A work-group has a square of cells and columns. It takes the taps a few at a time, through its shared memory.
Stage Convolution::in_tiles(int arbor, const Density& density) const {
    const int side = delivery_.store.tuning().group_side;
    const std::int64_t cells = 1L * delivery_.store.model().batch * plan_.rows.cells * plan_.columns.cells;
    LayerWriter writer(delivery_.store, delivery_.operation, side * side);
    kernel::Builder& builder = writer.builder();
    // The odd pitch keeps neighbouring cells in different banks.
    const int value_pitch = side + 1;
    const int value_tile = builder.shared(delivery_.store.real(), plan_.width * value_pitch);
    const int weight_tile = builder.shared(delivery_.store.real(), side * plan_.width);
    const Term down = builder.lane() / side;
    const Term across = builder.lane() - down * side;
    const Term panel = modulo(builder.block(), writer.size(plan_.panels));
    const Term first_cell = builder.block() / writer.size(plan_.panels) * plan_.width + down;
    const Term cells_in_row = writer.size(plan_.columns.cells);
    const Term row_taps = writer.size(1L * plan_.columns.window * delivery_.source.extent.features);
    const Term last_tap = row_taps * writer.size(plan_.rows.window) - 1;
    const Term row_size = writer.size(source_.row_size);
    const Term first_weight = writer.size(1L * arbor * matrix_size()) + panel * writer.size(plan_.taps) * plan_.width;
    Terms windows(item_side);
    for (int k = 0; k < item_side; ++k) {
        const Term cell = minimum(first_cell + k * side, writer.size(cells - 1));
        windows[k] = window_start(writer, cell / cells_in_row, modulo(cell, cells_in_row));
    }

    const auto add_tap = [&](Term tap, Terms sums) {
        Terms weights(item_side);
        for (int k = 0; k < item_side; ++k)
            weights[k] = builder.load_shared(weight_tile, tap * plan_.width + across + k * side);
        for (int cell = 0; cell < item_side; ++cell) {
            const Term value = builder.load_shared(value_tile, (down + cell * side) * value_pitch + tap);
            for (int k = 0; k < item_side; ++k)
                sums[cell * item_side + k] = sums[cell * item_side + k] + value * weights[k];
        }
        return sums;
    };
    // No barrier stands under a condition, which some drivers get wrong.
    const Term is_dense = writer.is_dense(density);
    const Term turns = select(is_dense, writer.size(plan_.taps / side), 0);
    const Terms zeros(static_cast<std::size_t>(item_side) * item_side, writer.zero());
    const Terms sums = builder.loop(turns, zeros, [&](Term turn, const Terms& before) {
        const Term tap = minimum(turn * side + across, last_tap);
        const Term in_window = tap / row_taps * row_size + modulo(tap, row_taps);
        for (int k = 0; k < item_side; ++k) {
            builder.store_shared(value_tile, (down + k * side) * value_pitch + across,
                                 writer.load(source_.values, windows[k] + in_window));
            const Term place = down * plan_.width + across + k * side;
            builder.store_shared(weight_tile, place,
                                 writer.load(matrix_, first_weight + turn * side * plan_.width + place));
        }
        builder.barrier();
        Terms after = builder.loop(builder.integer(side), before, add_tap);
        builder.barrier();
        return after;
    });
    const Term run = writer.size(plan_.padded_run);
    for (int c = 0; c < item_side; ++c) {
        const Term cell = first_cell + c * side;
        writer.when(both(is_dense, cell < writer.size(cells)), [&] {
            // A loop, since sixteen copies of this would take a driver long to compile.
            writer.repeat(builder.integer(item_side), [&](Term k) {
                Term sum = sums[1L * c * item_side];
                for (int other = 1; other < item_side; ++other)
                    sum = select(equal(k, other), sums[c * item_side + other], sum);
                const Term column = panel * plan_.width + across + k * side;
                deposit(writer, arbor, {cell / cells_in_row, modulo(cell, cells_in_row)}, column / run,
                        modulo(column, run), sum);
            });
        });
    }
    writer.set_blocks(checked_size(1.0 * pieces(cells, plan_.width) * plan_.panels));
    return writer.finish();
}

}  // namespace concord::network
