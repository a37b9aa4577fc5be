// The device that work runs on, with what checks it.
#pragma once

#include "core/study/task/run_record.hpp"

namespace concord::study {

struct Target {
    device::Device& device;
    /// Left out: double where the device has it.
    std::optional<device::Precision> precision;
    /// The CPU. It spot-checks an external device, and takes the work that needs a precision which the device lacks.
    device::Device* reference = nullptr;
    bool spot_checks = true;
    verify::Verdicts verdicts{};  // NOLINT(readability-redundant-member-init): its constructor is explicit
    /// Whether a run also gives the pieces of each curve.
    bool wants_parts = false;
    /// False where the device is shared, so that its timings would mislead.
    bool may_tune = true;
};

}  // namespace concord::study
