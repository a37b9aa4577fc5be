// Delivers sparse activity, and any through weights that are not shared: only active neurons cost a product.
//
// A first stage notes the active features of each position as bits. Each target neuron then collects from those that
// reach it, so that no real number is added atomically, and its terms come in one order.
#pragma once

#include "core/network/kernels/source_patches.hpp"

namespace concord::network {

class Collect {
public:
    /// For a transpose, adds the stage that lays out its patches.
    Collect(const Delivery& delivery, Stages& stages);

    void add_stages(int arbor, const Density& density, Stages& stages) const;

private:
    Stage noting(int arbor, const Density& density) const;
    Stage collecting(int arbor, const Density& density) const;

    const Delivery& delivery_;
    const Geometry& geometry_;
    SourcePatches patches_;
    /// For each position.
    int words_;
    Buffer& active_;
};

}  // namespace concord::network
