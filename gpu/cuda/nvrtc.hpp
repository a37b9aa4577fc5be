// The CUDA Toolkit's run-time compiler, opened at run time.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace concord::gpu {

/// What a kernel is compiled to.
struct CudaTarget {
    /// 90 for compute capability 9.0.
    int architecture;
    /// Machine code, or else PTX, which the driver finishes for the card.
    bool is_native;

    std::string name() const { return (is_native ? "sm_" : "compute_") + std::to_string(architecture); }
};

class Nvrtc {
public:
    /// The newest that is installed, but none of a later major version than the driver's, whose code it would refuse.
    /// Throws ComputeError, with the reason, when there is none.
    explicit Nvrtc(int driver_major = 99);

    const std::string& version() const { return version_; }
    /// Ascending.
    const std::vector<int>& architectures() const { return architectures_; }

    /// The card's own architecture if this toolkit knows it, else PTX for the newest below it. Throws ComputeError
    /// for a card that is older than all.
    CudaTarget target_for(int card_architecture) const;
    /// The image that the driver loads.
    std::string compile(const std::string& source, CudaTarget target) const;

private:
    struct Api;
    std::shared_ptr<Api> api_;
    std::string version_;
    std::vector<int> architectures_;
};

}  // namespace concord::gpu
