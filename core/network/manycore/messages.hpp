// A pathway's statements, parted into what its synapses can do in any order and what the neuron written to must do.
#pragma once

#include <optional>

#include "core/network/model/model.hpp"

namespace concord::network {

struct Messages {
    /// Of the synapse's own variables.
    Writes own;
    /// Of the neuron's. They need nothing of the synapse but the values of `formulas`.
    Writes at_owner;
    Exprs formulas;

    /// Nothing where a synapse's own variables depend on what the others do to the neuron, or it would say too much.
    static std::optional<Messages> of(const Model& model, const Operation& pathway, Side owner);
};

}  // namespace concord::network
