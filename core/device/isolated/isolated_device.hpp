// Any device, held by a child process. A driver that crashes or hangs there is an exception here.
#pragma once

#include <map>

#include "core/device/isolated/protocol.hpp"
#include "core/platform/child_process.hpp"

namespace concord::device {

/// The devices of one back end, as a child finds them. Throws ComputeError with the reason when there is none.
std::vector<DeviceInfo> list_isolated(const std::filesystem::path& server, const std::string& back_end);

class IsolatedDevice : public Device {
public:
    /// Throws what opening the device throws, or DeviceLost. `threads` are the child's, and `own_threads` the workers
    /// here.
    IsolatedDevice(std::filesystem::path server, std::string id, int threads, Timeout timeout, int own_threads = 1);

    DeviceInfo info() const override { return info_; }

    /// It has the whole time limit to itself. After a loss it starts a new process, to which earlier programs and
    /// buffers are of no use.
    std::shared_ptr<Program> compile(const kernel::Kernel& kernel) override;

    std::unique_ptr<Sequence> prepare(Commands commands) override;
    void wait() override;

    /// Gives the device its whole time limit again.
    void restart_clock() { timeout_->spent = 0; }

    class Session;

private:
    void start();

    std::filesystem::path server_;
    std::string id_;
    int threads_;
    std::shared_ptr<Timeout> timeout_;
    std::shared_ptr<Session> session_;
    DeviceInfo info_;
    /// Of this session, by the hash of the kernel.
    std::map<std::string, std::shared_ptr<Program>> programs_;
};

}  // namespace concord::device
