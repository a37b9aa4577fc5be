// Dense activity is delivered through shared weights as a product of matrices.
//
// The target is cut into cells, within which all neurons are reached by one window of the source. Every cell then uses
// the same matrix, which has a row for each tap of the window and a column for each neuron of the cell. Where a cell is
// narrower than a vector or a tile, several are joined, and the matrix has zeros.
#pragma once

#include "core/network/kernels/delivery.hpp"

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
    /// A row of a cell takes a multiple of `granule` columns.
    CellPlan(const Geometry& geometry, int joined, int granule, int its_width);

    /// The numbers of cells that may be worth joining run from 1 to this.
    static int most_joined(const Geometry& geometry);

    CellAxis rows;
    CellAxis columns;
    /// The values in a row of a cell, and the columns of the matrix that they take.
    int run = 0;
    int padded_run = 0;
    /// The matrix is stored in panels of `width` columns and `taps` rows.
    int width = 0;
    int panels = 0;
    int taps = 0;
};

class CellMatrix {
public:
    /// Adds the stage that lays it out.
    CellMatrix(const Delivery& delivery, const CellPlan& plan, Stages& stages);

    Buffer& weights() const { return weights_; }
    /// Of one arbor.
    int size() const { return plan_.panels * plan_.taps * plan_.width; }

    /// Calls `body` with a neuron of the target, unless there is none there. The cell's row runs on through the batch;
    /// `row` and `place` are within the cell.
    void at_neuron(LayerWriter& writer, std::array<Term, 2> cell, Term row, Term place,
                   const std::function<void(Term)>& body) const;

private:
    std::vector<int> weight_positions() const;

    const Delivery& delivery_;
    CellPlan plan_;
    Buffer& weights_;
};

}  // namespace concord::network
