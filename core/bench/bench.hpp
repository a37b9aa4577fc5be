// Tunes a device, and times each kind of work on it beside the cpu device.
#pragma once

#include "core/bench/rates.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::bench {

struct Timing {
    std::string work;
    /// What takes these seconds.
    std::string unit;
    device::Precision precision;
    double seconds;
    double cpu_seconds;
    /// Of the device's rates, from 0 to 1, for the least that the work must move and compute.
    double copy_share;
    double arithmetic_share;

    double speedup() const { return cpu_seconds / seconds; }
};

struct Report {
    struct OfPrecision {
        device::Precision precision;
        Rates rates;
        verify::Verdict verdict;
        /// Empty but for a GPU.
        verify::TimedSettings settings;
    };
    device::DeviceInfo device;
    device::DeviceInfo cpu;
    int threads = 1;
    bool is_quick = false;
    std::vector<OfPrecision> precisions;
    std::vector<Timing> timings;
    std::vector<std::string> warnings;
};

struct Options {
    /// Smaller work, timed for a shorter while.
    bool is_quick = false;
    /// Left out: each that the device has.
    std::optional<device::Precision> precision;
};

/// Throws InputError for a precision that the device lacks, ComputeError, or Stopped. `cpu` may be the device itself.
Report run_bench(device::Device& device, device::Device& cpu, const Options& options, const verify::Verdicts& verdicts,
                 const Control& control);

}  // namespace concord::bench
