// Initial values and delays.
#pragma once

#include "core/network/wiring/rows.hpp"

namespace concord::network {

/// A group's neurons, or with `pairs` a set of synapses in the order of their numbers.
struct Elements {
    const Model& model;
    int population;
    const Pairs* pairs = nullptr;

    int count() const { return pairs != nullptr ? pairs->count() : model.populations[population].size; }
};

/// These throw FieldError for a list of the wrong length, for NaN, and for a delay out of range.
void assign_initial_values(const Elements& elements, Values& values, const Control& control = {});
Delays delays_of(const Elements& synapses, const Values& values);

/// The variables that stand for a formula.
void derive_values(const Elements& elements, Values& values);

/// N, N_outgoing and N_incoming, where a formula reads them.
void count_synapses(const Elements& synapses, Values& values);

}  // namespace concord::network
