// Delivers sparse activity, and any through weights that are not shared: only active neurons cost anything.
//
// A first launch lists the active features at each position. A processor then adds up their patches in registers, and
// scatters the sum; each thread owns a band of the target. On a GPU each target neuron collects from the lists instead,
// so that no real number is added atomically. Either way, a neuron's terms come in one order.
#pragma once

#include "core/network/run/delivery.hpp"

namespace concord::network {

class Scatter {
public:
    /// For a transpose, adds the stage that lays out its patches.
    Scatter(const Delivery& delivery, std::vector<Stage>& stages);

    void add_stages(int arbor, const Density& density, std::vector<Stage>& stages) const;
    /// On a processor, roughly, for each active neuron.
    double cycles_for_each() const;

private:
    /// A position of the source, with its active features.
    struct Active {
        Buffer* activity;
        /// In the lists, in the activity, and in the weights.
        Term first_entry;
        Term first_value;
        Term first_weight;
        Term count;
        /// Where its patches start in the target.
        Term top;
        Term left;
    };

    std::vector<int> transposed_positions() const;
    Stage listing(int arbor, const Density& density) const;
    Stage scattering(int arbor, const Density& density) const;
    Stage collecting(int arbor, const Density& density) const;
    /// Calls `body` on the carried values where the position has an active feature. It counts from the margin's start.
    Terms visit(LayerWriter& writer, int arbor, std::array<Term, 3> image_row_column, const Terms& carried,
                const std::function<Terms(const Active&)>& body) const;
    /// To the rows of the image from `band[0]` up to `band[1]`.
    void add_patches(LayerWriter& writer, const Active& active, Term image, std::array<Term, 2> band) const;

    const Delivery& delivery_;
    const Geometry& geometry_;
    AxisTables rows_;
    AxisTables columns_;
    Buffer& features_;
    Buffer& counts_;
    Buffer* weights_;
};

}  // namespace concord::network
