// Joins the launches of several threads. Each waits until all are waiting, and then one thread uses the device for all.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "core/device/device.hpp"

namespace concord::device {

class LaunchBatcher {
public:
    explicit LaunchBatcher(Device& device);
    ~LaunchBatcher();

    /// A handle on the device, for one of so many threads. Its buffers stay on the host, so each submission must set
    /// all of what it writes, and download all that is wanted. The batcher outlives it.
    std::unique_ptr<Device> open_member(std::size_t members);

    /// Calls `work` on a thread for each of `count` members, and serves them on this one.
    void run(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    class BatchedDevice;
    class BatchedProgram;
    struct Request;

    std::shared_ptr<Program> compile(const kernel::Kernel& kernel);
    void wait_for(Request& request);
    void serve(std::vector<Request*> requests);
    /// Gives what it threw, or null.
    std::exception_ptr perform(std::span<Request* const> alike);
    const std::shared_ptr<Program>& joined(const BatchedProgram& program);

    Device& device_;
    /// These two belong to the serving thread.
    std::map<const BatchedProgram*, std::shared_ptr<Program>> joined_programs_;
    std::map<std::vector<std::intptr_t>, std::unique_ptr<class JoinedCommands>> joined_commands_;

    std::mutex mutex_;
    /// By the hash of the kernel.
    std::map<std::string, std::shared_ptr<BatchedProgram>> programs_;
    std::condition_variable all_waiting_;
    std::size_t active_ = 0;
    std::vector<Request*> waiting_;
};

}  // namespace concord::device
