// A process that answers requests, and that may crash or hang at any time.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <filesystem>

#include "core/base/errors.hpp"

namespace concord::device {

/// The child crashed, or ran out of time. It is gone.
class DeviceLost : public ComputeError {
public:
    DeviceLost(const std::string& what, bool has_hung) : ComputeError(what), has_hung_(has_hung) {}
    bool has_hung() const { return has_hung_; }

private:
    bool has_hung_;
};

/// How long the parent will wait.
struct Timeout {
    double seconds = 0;
    /// Grows with each wait.
    double spent = 0;
    const std::atomic<bool>* stop = nullptr;
    /// Stop ends the child, with all that it holds, only once a request has waited this long.
    double stop_seconds = 0;
    /// Each request has all of `seconds`.
    bool is_for_each_request = false;
};

class ChildProcess {
public:
    ChildProcess(const std::filesystem::path& program, std::string argument);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { end(); }

    bool is_running() const { return socket_ >= 0; }
    /// Sends a message and gives the reply. Throws DeviceLost or Stopped, and then the child has been ended.
    std::string exchange(const std::string& request, Timeout& timeout);
    /// Gives the status of `waitpid`.
    int end();

private:
    /// Sends or receives all of `size` bytes.
    void transfer(bool is_sending, char* bytes, std::size_t size, Timeout& timeout, double spent_before);
    [[noreturn]] void report_crash();

    pid_t process_ = 0;
    int socket_ = -1;
};

}  // namespace concord::device
