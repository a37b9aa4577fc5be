// Computes on the CPU a sample of what a device returned for a user's own work.
#pragma once

#include "core/scattering/calculator.hpp"
#include "core/verify/cases/case.hpp"

namespace concord::verify {

/// One evaluation of one dataset.
struct Evidence {
    std::string dataset;
    const scattering::CompositeModel* composite;
    const scattering::Points* points;
    std::vector<double> values;
    scattering::Recording recording;
};

struct SpotCheck {
    enum class Outcome {
        Agrees,
        Diverges,
        /// The device is sound, but single precision is too coarse for the work.
        NeedsDouble,
    };
    Outcome outcome = Outcome::Agrees;
    /// What was found, unless it agrees.
    std::string finding;
    /// How many of the device's numbers were compared.
    std::size_t compared = 0;
    double seconds = 0;
};

/// Takes a few hundredths of `run_seconds`, or of a second if that is more. After a mismatch it takes longer, to find
/// the parameter at fault. Stop only shortens it.
SpotCheck spot_check(const DevicePair& devices, std::span<const Evidence* const> evidence, double run_seconds);

}  // namespace concord::verify
