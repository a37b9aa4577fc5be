#include "core/device/device.hpp"

namespace concord::device {
namespace {

class ResubmittedSequence : public Sequence {
public:
    ResubmittedSequence(Device& device, Commands commands) : device_(device), commands_(std::move(commands)) {}
    void replay() override { device_.submit(commands_); }

private:
    Device& device_;
    Commands commands_;
};

}  // namespace

void Commands::add(Launch launch) {
    orders.push_back({static_cast<int>(launches.size())});
    launches.push_back(std::move(launch));
}

void Commands::start_downloads() const {
    for (const auto [buffer, count] : downloads) buffer->start_download(count);
}

void Device::submit(const Commands& commands) {
    for (const auto [number, turn] : commands.orders) {
        const Launch& launch = commands.launches[number];
        launch.program->enqueue({launch.blocks, turn, launch.group_size}, launch.buffers);
    }
    commands.start_downloads();
}

std::unique_ptr<Sequence> Device::prepare(Commands commands) {
    return std::make_unique<ResubmittedSequence>(*this, std::move(commands));
}

}  // namespace concord::device
