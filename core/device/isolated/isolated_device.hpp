// Any device, held by a child process. A driver that crashes or hangs there is an exception here.
#pragma once

#include "core/device/isolated/child_process.hpp"
#include "core/device/isolated/protocol.hpp"

namespace concord::device {

/// The devices of one back end, as a child finds them. Throws ComputeError with the reason when there is none.
std::vector<DeviceInfo> list_isolated(const std::filesystem::path& server, const std::string& back_end);

class IsolatedDevice : public Device {
public:
    /// Throws what opening the device throws, or DeviceLost.
    IsolatedDevice(std::filesystem::path server, std::string id, int threads, Patience patience);

    DeviceInfo info() const override { return abilities_.info; }
    int block_size(Precision precision) const override {
        return precision == Precision::Single ? abilities_.single_block_size : abilities_.double_block_size;
    }
    std::size_t resident_items() const override { return abilities_.resident_items; }
    int group_size() const override { return abilities_.group_size; }
    /// It has the whole time limit to itself. After a loss it starts a new process, to which earlier programs and
    /// buffers are of no use.
    std::shared_ptr<Program> compile(const kernel::Kernel& kernel) override;

    /// Gives the device its whole time limit again.
    void restart_clock() { patience_->spent = 0; }

    class Session;

private:
    void start();

    std::filesystem::path server_;
    std::string id_;
    int threads_;
    std::shared_ptr<Patience> patience_;
    std::shared_ptr<Session> session_;
    Abilities abilities_{};
};

}  // namespace concord::device
