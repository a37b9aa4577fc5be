#include "core/device/device_pool.hpp"

#include <atomic>

#include "core/device/launch_batcher.hpp"

namespace concord::device {

DevicePool::DevicePool(Device& device, std::size_t most) : device_(device) {
    if (most <= 1) return;
    if (device.shape().kind != Shape::Kind::Multicore) {
        batcher_ = std::make_unique<LaunchBatcher>(device);
        while (members_.size() < most) members_.push_back(batcher_->open_member(most));
        return;
    }
    const int threads = device.workers().count();
    const int count = static_cast<int>(std::min<std::size_t>(most, threads));
    while (count > 1 && std::ssize(members_) < count) members_.push_back(device.open_twin(threads / count));
}

DevicePool::~DevicePool() = default;

void DevicePool::run(std::size_t pieces, const Work& work) {
    const std::size_t used = std::min(size(), pieces);
    if (batcher_) {
        return batcher_->run(used, [&](std::size_t member) {
            for (std::size_t piece = member; piece < pieces; piece += used) work(member, piece);
        });
    }
    std::atomic<std::size_t> next = used;
    device_.workers().for_ranges(used, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t member = begin; member < end; ++member) {
            for (std::size_t piece = member; piece < pieces; piece = next++) work(member, piece);
        }
    });
}

}  // namespace concord::device
