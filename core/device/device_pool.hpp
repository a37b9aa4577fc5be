// Many small pieces of work on one device, each written as if it had the device to itself.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

class LaunchBatcher;

/// On a processor the pieces share out the threads. On any other device, their launches of a kernel become one launch;
/// such a kernel must set all of each buffer that it writes.
class DevicePool {
public:
    /// The device outlives it. It has from 1 to `most` members.
    DevicePool(Device& device, std::size_t most);
    ~DevicePool();

    std::size_t size() const { return std::max<std::size_t>(members_.size(), 1); }
    /// To be used only within `run`.
    Device& member(std::size_t number) { return members_.empty() ? device_ : *members_[number]; }

    using Work = std::function<void(std::size_t member, std::size_t piece)>;
    /// Member 0 has piece 0. Throws what a piece threw, once all have ended.
    void run(std::size_t pieces, const Work& work);

private:
    Device& device_;
    std::unique_ptr<LaunchBatcher> batcher_;
    std::vector<std::unique_ptr<Device>> members_;
};

}  // namespace concord::device
