// Delivers dense activity through shared weights, as a product of matrices.
//
// The target is cut into cells, within which all neurons are reached by one window of the source. Every cell then uses
// the same matrix, which has a row for each tap of the window and a column for each neuron of the cell. Where a cell is
// narrower than a vector, several are joined, and the matrix has zeros.
#pragma once

#include "core/network/run/delivery.hpp"

namespace concord::network {

struct CellAxis {
    CellAxis(const PatchAxis& axis, int joined);

    /// The source positions that so many cells read.
    Interval read_by(int count) const { return {first_tap, first_tap + (count - 1) * stride + window}; }

    /// Of the first cell. It may start before the target.
    int first_neuron;
    int first_tap;
    int size;
    int stride;
    int window;
    int cells;
};

struct CellPlan {
    CellAxis rows;
    CellAxis columns;
    /// The values in a row of a cell, and the columns of the matrix that they take.
    int run = 0;
    int padded_run = 0;
    /// The matrix is stored in panels of `width` columns and `taps` rows.
    int width = 0;
    int panels = 0;
    int taps = 0;
    /// The cells that use a panel at once.
    int together = 1;
    /// Of one image.
    double cycles = 0;
};

class Convolution {
public:
    /// Adds the stage that lays out the matrix.
    Convolution(const Delivery& delivery, std::vector<Stage>& stages);

    void add_stages(int arbor, const Density& density, std::vector<Stage>& stages) const;
    /// On a processor, roughly, for one arbor.
    double cycles() const { return plan_.cycles * delivery_.store.model().batch; }

private:
    int matrix_size() const { return plan_.panels * plan_.taps * plan_.width; }
    std::vector<int> weight_positions() const;
    Stage in_registers(int arbor, const Density& density) const;
    Stage in_tiles(int arbor, const Density& density) const;
    /// `cell_row` runs on through the batch.
    Term window_start(LayerWriter& writer, Term cell_row, Term cell_column) const;
    /// `row` and `place` are within the cell.
    void deposit(LayerWriter& writer, int arbor, std::array<Term, 2> cell, Term row, Term place, Term sum) const;

    const Delivery& delivery_;
    CellPlan plan_;
    Bordered source_;
    Buffer& matrix_;
};

}  // namespace concord::network
