// Now and then during a run, takes a few steps from the device's own state on both the device and the reference.
#pragma once

#include "core/network/run/simulation.hpp"
#include "core/verify/comparison/spot_check.hpp"

namespace concord::verify {

/// None of these changes the simulation's state.
class NetworkSpotCheck {
public:
    NetworkSpotCheck(const std::shared_ptr<const network::Network>& network, network::Simulation& tested,
                     device::Device& reference, device::Precision precision);

    /// The most steps that may run before `check_if_due` is called again.
    int steps_to_next() const;
    /// Shortly before the end, and earlier as far as a few hundredths of `run_seconds` allow.
    void check_if_due(double run_seconds);
    /// For a run that is cut short.
    void check_now();
    /// Goes back to the steps that made a NaN, to see whether the reference makes it too.
    void check_fault(int step);

    const SpotCheck& result() const { return result_; }

private:
    void check(const network::State& from);

    network::Simulation& tested_;
    device::Precision precision_;
    SpotCheck result_;
    std::optional<network::Simulation> reference_;
    network::State last_checked_;
    int compared_steps_;
    int last_start_;
    bool has_checked_end_ = false;
    double latest_seconds_ = 0;
};

}  // namespace concord::verify
