#include "core/device/ensemble.hpp"

#include <atomic>

#include "core/device/launch_batcher.hpp"

namespace concord::device {

Ensemble::Ensemble(Device& device, std::size_t most) : device_(device) {
    if (most <= 1) return;
    if (device.shape().kind != Shape::Kind::Multicore) {
        batcher_ = std::make_unique<LaunchBatcher>(device);
        while (seats_.size() < most) seats_.push_back(batcher_->open_member(most));
        return;
    }
    const int threads = device.workers().count();
    const int count = static_cast<int>(std::min<std::size_t>(most, threads));
    while (count > 1 && std::ssize(seats_) < count) seats_.push_back(device.open_twin(threads / count));
}

Ensemble::~Ensemble() = default;

void Ensemble::run(std::size_t pieces, const Work& work) {
    const std::size_t used = std::min(size(), pieces);
    if (batcher_) {
        return batcher_->run(used, [&](std::size_t seat) {
            for (std::size_t piece = seat; piece < pieces; piece += used) work(seat, piece);
        });
    }
    std::atomic<std::size_t> next = used;
    device_.workers().for_ranges(used, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t seat = begin; seat < end; ++seat) {
            for (std::size_t piece = seat; piece < pieces; piece = next++) work(seat, piece);
        }
    });
}

}  // namespace concord::device
