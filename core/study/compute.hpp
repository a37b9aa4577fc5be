// Run and fit: the one door for the window and the command line.
#pragma once

#include "core/study/results.hpp"

namespace concord::study {

struct Target {
    device::Device& device;
    /// Left out: double where the device has it.
    std::optional<device::Precision> precision;
    /// The CPU. It spot-checks an external device, and takes the work that needs a precision which the device lacks.
    device::Device* judge = nullptr;
    bool spot_checks = true;
    verify::Verdicts verdicts{};  // NOLINT(readability-redundant-member-init): its constructor is explicit
    /// Whether a run also gives the pieces of each curve.
    bool wants_parts = false;
};

/// Throws ComputeError, saying where, when a curve is not finite, unless that is the device's fault.
Results run_study(const Study& study, const Target& target, const Control& control = {});

/// Levenberg-Marquardt over the free parameters. When stopped, it gives the best so far.
/// `on_improvement` sees each better set of values, on the working thread, without errors.
Results fit_study(const Study& study, const Target& target, const Control& control = {},
                  const std::function<void(const Results&)>& on_improvement = {});

}  // namespace concord::study
