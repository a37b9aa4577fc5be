// A convolution on a GPU, as a product of matrices of which one is never stored: a work-group reads the windows of its
// cells from the layer itself, border and all. The next taps are loaded while the last are multiplied.
#pragma once

#include "core/network/kernels/cells.hpp"

namespace concord::network {

/// The cells and the columns of the matrix that one work-group sums.
struct Tile {
    /// Its work items.
    int down;
    int across;
    /// What each of them sums.
    int item_cells;
    int item_columns;
    /// The taps that are in shared memory at a time. It divides the work items.
    int depth;

    int items() const { return down * across; }
    int cells() const { return down * item_cells; }
    int columns() const { return across * item_columns; }
    /// Of a tap's values in shared memory. The excess puts neighbouring taps in other banks.
    int pitch() const { return cells() + 4; }
    /// Those that a device can hold, the largest first.
    static std::vector<Tile> all_for(const device::Shape& shape, kernel::Type real);
};

class TiledConvolution {
public:
    /// Adds the stage that lays out the matrix.
    TiledConvolution(const Delivery& delivery, Stages& stages);

    /// It has an outlet, which is passed in sparse steps too.
    Stage stage(int arbor, const Density& density) const;

private:
    class Product;

    const Delivery& delivery_;
    Tile tile_;
    CellPlan plan_;
    CellMatrix matrix_;
    /// Null for a border of zeros.
    Buffer* mirrored_rows_ = nullptr;
    Buffer* mirrored_places_ = nullptr;
};

}  // namespace concord::network
