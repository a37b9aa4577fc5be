// Delivers sparse activity, and any through weights that are not shared: only active neurons cost anything.
//
// A first stage lists the active features at each position. The second adds up their patches in registers, and scatters
// the sum. Each thread owns a band of the target, so a neuron's terms come in one order.
#pragma once

#include "core/network/kernels/source_patches.hpp"

namespace concord::network {

class Scatter {
public:
    /// For a transpose, adds the stage that lays out its patches.
    Scatter(const Delivery& delivery, Stages& stages);

    void add_stages(int arbor, const Density& density, Stages& stages) const;
    /// Roughly, for each active neuron.
    double cycles_for_each() const;

private:
    Stage listing(int arbor, const Density& density) const;
    Stage scattering(int arbor, const Density& density) const;
    /// Those of `count` listed features, to the rows of the image from `band[0]` up to `band[1]`.
    void add_patches(LayerWriter& writer, const SourcePatches::Position& active, Term count, Term image,
                     std::array<Term, 2> band) const;

    const Delivery& delivery_;
    const Geometry& geometry_;
    SourcePatches patches_;
    Buffer& features_;
    Buffer& counts_;
};

}  // namespace concord::network
