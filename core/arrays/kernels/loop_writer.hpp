// Writes the loops of an array kernel, and its loads and stores. kernel_key.hpp names their parts.
#pragma once

#include "core/arrays/kernels/kernel_key.hpp"

namespace concord::arrays {

using kernel::Term;
using kernel::Terms;

/// Where a block is, in each operand.
struct Spot {
    Terms positions;
    /// In the tile.
    Term line;
    Term column;
    /// Whether this lane has an element. Missing when all do.
    Term is_inside;
};

class LoopWriter {
public:
    /// Declares the buffers, and finds the task's tile.
    LoopWriter(kernel::Builder& builder, const KernelKey& kernel_key);

    Term setting(Setting which) const;

    /// Takes the values that a loop carries, and gives their next ones.
    using Body = std::function<Terms(const Spot&, const Terms&)>;
    void for_lines(const std::function<void(const Spot&)>& body) const;
    /// Of all planes.
    Terms for_rows(const Spot& from, const Terms& initial, const Body& body) const;
    Terms for_columns(const Spot& from, const Terms& initial, const Body& body) const;

    /// For a work-group whose lanes take several columns in a step. The spots of a lane lie a block's width apart.
    using RunBody = std::function<Terms(const std::vector<Spot>&, const Terms&)>;
    Terms for_column_runs(const Spot& from, const Terms& initial, const RunBody& body) const;

    /// Runs `body` in the lanes that have an element. The others get `otherwise`.
    Terms inside(const Spot& spot, const Terms& otherwise, const std::function<Terms()>& body) const;
    Term load(const Spot& spot, int operand) const;
    void store(const Spot& spot, int operand, Term value) const;
    Term formula(const Spot& spot) const;

private:
    /// A count, and the strides.
    Terms record(Term number) const;
    Terms record(Record which) const;
    /// Adds the strides to point `index` of a grid, whose records start at `first`.
    Terms located(Terms offsets, Term index, Term first, Term rank) const;
    /// Spreads the lanes over the axis of this record.
    Terms for_lanes(const Spot& from, const Terms& axis, Term count, const Terms& initial, const Body& body) const;
    Spot at_column(Spot from, const Terms& axis, Term column) const;
    /// Calls `body` on this band's share of the numbers below `count`.
    void for_band(Term count, const std::function<void(Term)>& body) const;
    void prefetch(int operand, Term position) const;
    int tile_pitch() const;
    Term load_at(int operand, Term position) const;
    void fill_tiles();

    kernel::Builder& builder_;
    const KernelKey& kernel_key_;
    int operands_;
    Term lane_;
    Terms settings_;
    Terms columns_;
    Terms lines_;
    Terms rows_;
    Terms ahead_;
    /// The tile's.
    Terms start_;
    Term column_count_;
    Term line_count_;
    /// For each operand that is tiled, its shared array.
    std::vector<int> tiles_;
};

}  // namespace concord::arrays
