// Joins the launches of several threads. Each waits until all are waiting, and then one thread uses the device for all.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "core/device/device.hpp"

namespace concord::device {

class Gathering {
public:
    explicit Gathering(Device& device);
    ~Gathering();

    /// A stand-in for the device, for one of so many threads. The gathering outlives it.
    std::unique_ptr<Device> open_seat(std::size_t seats);

    /// Calls `work` on a thread for each of `count` seats, and serves them on this one.
    void run(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    class Seat;
    class JoinedProgram;
    struct Request;

    void wait_for(Request& request);
    void serve(std::vector<Request*> requests);

    Device& device_;
    /// By the hash of the kernel.
    std::map<std::string, std::shared_ptr<JoinedProgram>> programs_;

    std::mutex mutex_;
    std::condition_variable all_waiting_;
    std::size_t active_ = 0;
    std::vector<Request*> waiting_;
};

}  // namespace concord::device
