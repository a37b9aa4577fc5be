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
    /// The newest that is installed and knows the card, but none of a later major version than the driver's, whose code
    /// it would refuse. One under CUDA_HOME comes first. If none knows the card, `target_for` says so. Throws
    /// ComputeError, with the reason, when there is none.
    explicit Nvrtc(int driver_major = 99, int card_architecture = 9999);

    const std::string& version() const { return version_; }
    /// Ascending.
    const std::vector<int>& architectures() const { return architectures_; }

    /// The card's own architecture if this toolkit knows it, else PTX for the newest below it. Throws ComputeError
    /// for a card that is older than all.
    CudaTarget target_for(int card_architecture) const;
    /// The image that the driver loads.
    /// `resources` gets what ptxas says of the registers and spills.
    std::string compile(const std::string& source, CudaTarget target, std::string* resources = nullptr) const;

private:
    struct Api;

    explicit Nvrtc(const class SharedLibrary& library);
    static Nvrtc choose(int driver_major, int card_architecture);
    std::shared_ptr<Api> api_;
    std::string version_;
    std::vector<int> architectures_;
};

}  // namespace concord::gpu
