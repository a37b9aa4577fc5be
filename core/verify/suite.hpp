// Runs the suite. The device works in child processes, and the reference in this one, where no driver can harm it.
#pragma once

#include "core/verify/plan.hpp"

namespace concord::verify {

/// Evaluations of a model in a second.
struct Speed {
    device::Precision precision;
    double device;
    double reference;
};

struct Findings {
    device::DeviceInfo device;
    device::DeviceInfo reference;
    /// Empty when the driver failed before it said what it has.
    std::vector<device::Precision> precisions;
    std::vector<Row> rows;
    /// Only from a suite that gives a verdict, and in which no kernel failed to run.
    std::vector<Speed> speeds;
    bool was_stopped = false;
    /// Some cases could not run, which is no fault of the device.
    bool lacked_memory = false;
    double seconds = 0;

    bool is_complete() const { return !was_stopped && !lacked_memory; }
    std::size_t count(Status status) const;
};

/// Called after each case, from any thread but never from two at once.
using RowWatcher = std::function<void(const std::vector<Row>& rows, double part_done)>;

/// Throws InputError for a bad plan, and ComputeError for a device that refuses to open. When stopped, it gives the
/// rows so far.
Findings run_suite(const Plan& plan, const device::DeviceCatalogue& catalogue, const std::atomic<bool>* stop = nullptr,
                   const RowWatcher& on_rows = {});

}  // namespace concord::verify
