// A case of the suite, and what it is given to work with.
#pragma once

#include "core/base/control.hpp"
#include "core/verify/row.hpp"

namespace concord::verify {

struct DevicePair {
    device::Device& device;
    /// Computes in double precision.
    device::Device& reference;
    device::Precision precision;
    Control control;
    /// For a case of several rows, each of which has the whole time limit.
    std::function<void()> restart_clock = [] {};
};

struct Case {
    /// What its rows start from, and the row that fails if the device throws.
    Row label;
    std::function<std::vector<Row>(const DevicePair&, const Row& label)> run;
};

/// Cases that share kernels, and so run in one process.
using Batch = std::vector<Case>;

/// The reference could not compute a case, which says nothing of the device.
class CannotCompare : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace concord::verify
