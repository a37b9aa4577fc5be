// Which parameter explains a wrong curve.
//
// One wrong parameter spoils the response to all the others, and can even silence some. So the reference is asked to
// reproduce the device's curves with one value changed, and only then are the responses themselves looked at.
#pragma once

#include "core/verify/comparison/model_comparison.hpp"

namespace concord::verify {

struct Observation {
    /// The one that was moved, or -1.
    int slot;
    std::vector<double> values;
    Reading found;
    Reading expected;
};

struct FaultyParameter {
    int slot;
    std::string explanation;
};

/// The host applies the scale and the background.
inline bool is_seen_by_device(int slot) {
    return slot != scattering::CompositeModel::scale && slot != scattering::CompositeModel::background;
}

/// Whether a move changes the reference's curve by well over the tolerance.
bool responds(const ModelComparison& comparison, const Observation& base, const Observation& move);

/// For a `base` that fails. Empty when no parameter explains it; several when the curves cannot tell them apart.
std::vector<FaultyParameter> find_faulty_names(ModelComparison& comparison, const Observation& base,
                                               const std::vector<Observation>& moves);

}  // namespace concord::verify
