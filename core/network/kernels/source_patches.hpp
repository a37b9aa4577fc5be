// A connection's weights as a patch for each source neuron, which is how sparse activity is delivered.
#pragma once

#include "core/network/kernels/delivery.hpp"

namespace concord::network {

class SourcePatches {
public:
    /// For a transpose, adds the stage that lays them out.
    SourcePatches(const Delivery& delivery, Stages& stages);

    /// A position of the source, with all its features.
    struct Position {
        /// Its number, counted through the batch.
        Term number;
        Buffer* activity;
        /// Of its first feature.
        Term first_value;
        Term first_weight;
        /// Where its patches start in the target.
        Term top;
        Term left;
    };
    /// Calls `body`, which gives the next carried values, where the source has a position and `is_active` holds for
    /// its number. Rows and columns count from the start of the margin.
    Terms visit(LayerWriter& writer, int arbor, std::array<Term, 3> image_row_column, const Terms& carried,
                const std::function<Term(Term)>& is_active, const std::function<Terms(const Position&)>& body) const;

    const AxisTables& rows() const { return rows_; }
    const AxisTables& columns() const { return columns_; }
    Buffer& weights() const { return *weights_; }

private:
    std::vector<int> transposed_positions() const;

    const Delivery& delivery_;
    const Geometry& geometry_;
    AxisTables rows_;
    AxisTables columns_;
    Buffer* weights_;
};

}  // namespace concord::network
