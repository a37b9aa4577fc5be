// Which parameter explains a wrong curve.
//
// One wrong parameter spoils the response to all the others, and can even silence some. So the judge is asked to
// reproduce the device's curves with one value changed, and only then are the responses themselves looked at.
#pragma once

#include "core/verify/rig.hpp"

namespace concord::verify {

struct Observation {
    /// The one that was moved, or -1.
    int slot;
    std::vector<double> values;
    Reading found;
    Reading expected;
};

struct Culprit {
    int slot;
    std::string explanation;
};

/// The host applies the scale and the background.
inline bool is_seen_by_device(int slot) {
    return slot != scattering::Recipe::scale && slot != scattering::Recipe::background;
}

/// Whether a move changes the judge's curve by well over the tolerance.
bool responds(const Rig& rig, const Observation& base, const Observation& move);

/// For a `base` that fails. Empty when no parameter explains it; several when the curves cannot tell them apart.
std::vector<Culprit> find_culprits(Rig& rig, const Observation& base, const std::vector<Observation>& moves);

}  // namespace concord::verify
