// Many small pieces of work on one device, each written as if it had the device to itself.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

class LaunchBatcher;

/// On a processor the pieces share out the threads. On any other device, their launches of a kernel become one launch;
/// such a kernel must set all of each buffer that it writes.
class Ensemble {
public:
    /// The device outlives it. It has from 1 to `most` seats.
    Ensemble(Device& device, std::size_t most);
    ~Ensemble();

    std::size_t size() const { return std::max<std::size_t>(seats_.size(), 1); }
    /// To be used only within `run`.
    Device& seat(std::size_t number) { return seats_.empty() ? device_ : *seats_[number]; }

    using Work = std::function<void(std::size_t seat, std::size_t piece)>;
    /// Seat 0 has piece 0. Throws what a piece threw, once all have ended.
    void run(std::size_t pieces, const Work& work);

private:
    Device& device_;
    std::unique_ptr<LaunchBatcher> batcher_;
    std::vector<std::unique_ptr<Device>> seats_;
};

}  // namespace concord::device
