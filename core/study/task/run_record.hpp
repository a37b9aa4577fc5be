// Where a computation ran, how long it took, and how far it can be trusted.
#pragma once

#include "core/verify/comparison/spot_check.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::study {

struct RunRecord {
    std::vector<std::string> warnings;
    device::DeviceInfo device;
    device::Precision precision = device::Precision::Double;
    /// The device's stored one, unless the spot check failed.
    verify::Verdict verdict = verify::Verdict::Unchecked;
    std::optional<verify::SpotCheck> spot_check;
    double compile_seconds = 0;
    double compute_seconds = 0;
    /// Of comparing grids with whole distributions.
    double check_seconds = 0;

    bool failed_spot_check() const { return spot_check && spot_check->outcome == verify::SpotCheck::Outcome::Diverges; }
};

/// Seconds that the caller measured.
struct Timing {
    double build;
    double total;
};

/// For work on a device whose stored verdict is that it diverges.
std::string divergence_warning(const device::DeviceInfo& device, device::Precision precision);
/// For work that failed its spot check.
std::string mismatch_warning(const device::DeviceInfo& device, const verify::SpotCheck& check);

}  // namespace concord::study
