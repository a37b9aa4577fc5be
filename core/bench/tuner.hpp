// Lets a GPU's own clock choose among the candidates of its settings.
#pragma once

#include "core/bench/workloads.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::bench {

struct TuningRequest {
    std::vector<device::Tunable::Work> kinds;
    /// No candidate is started that would probably end after this.
    double seconds = 2;
    /// Settings that have been timed before are timed again.
    bool starts_afresh = false;
};

/// Gives the device the fastest candidates, and stores those of each setting whose timing was finished. It does nothing
/// for a device that is not a GPU. Throws ComputeError when the device fails, or the settings cannot be stored.
void tune(device::Device& device, device::Precision precision, const TuningRequest& request,
          const verify::Verdicts& verdicts, const Control& control);

/// Of a setting's candidates, by the seconds that each took. The default stays unless another is clearly faster.
int fastest_candidate(const device::Tunable& tunable, std::span<const double> seconds);

}  // namespace concord::bench
