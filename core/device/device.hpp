// What every back end offers. Code above this layer asks about abilities and never names a back end.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/device/buffer.hpp"
#include "core/device/workers.hpp"

namespace concord::device {

enum class Precision { Single, Double };

inline kernel::Type real_type(Precision precision) {
    return precision == Precision::Single ? kernel::Type::Float32 : kernel::Type::Float64;
}
inline std::string to_string(Precision precision) {
    return precision == Precision::Single ? "single" : "double";
}

struct DeviceInfo {
    std::string id;
    std::string name;
    std::string driver;
    bool has_double = true;
};

class Program {
public:
    virtual ~Program() = default;
    /// Runs `blocks` blocks of work items, in no stated order, on the buffers in the order that they were declared.
    virtual void launch(std::size_t blocks, std::span<Buffer* const> buffers) = 0;
};

/// One thread at a time uses a device. It outlives its programs.
class Device {
public:
    explicit Device(int threads) : workers_(threads) {}
    virtual ~Device() = default;

    virtual DeviceInfo info() const = 0;
    /// The block size that runs fastest. Any smaller power of two works too.
    virtual int block_size(Precision precision) const = 0;
    /// Takes a kernel as built. Throws ComputeError when the device cannot run it.
    virtual std::shared_ptr<Program> compile(const kernel::Kernel& kernel) = 0;

    /// The host's threads, for the work around kernels too.
    Workers& workers() { return workers_; }

private:
    Workers workers_;
};

/// The devices of this machine, as the programs' entry points hand them to the core and the window.
struct DeviceCatalogue {
    struct Missing {
        std::string back_end;
        std::string reason;
    };
    struct Listing {
        std::vector<DeviceInfo> devices;
        std::vector<Missing> missing;
    };
    std::function<Listing()> list;
    /// Throws InputError for an id that is not in the list. 0 threads means one for each core.
    std::function<std::unique_ptr<Device>(const std::string& id, int threads)> open;
};

}  // namespace concord::device
