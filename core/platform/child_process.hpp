// A process that answers requests, and that may crash or hang at any time.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>

#include "core/base/errors.hpp"

namespace concord {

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

    bool is_running() const;
    /// Sends a message and gives the reply. Throws DeviceLost or Stopped, and then the child has been ended.
    std::string exchange(const std::string& request, Timeout& timeout);
    /// Gives the status of `waitpid`.
    int end();

private:
    /// Sends or receives all of `size` bytes.
    void transfer(bool is_sending, char* bytes, std::size_t size, Timeout& timeout, double spent_before);
    [[noreturn]] void report_crash();

    int process_ = 0;
    /// A forked copy of this process must leave the child alone.
    int parent_ = 0;
    int socket_ = -1;
};

/// The child's side: answers each request until the parent goes, and then ends the process.
[[noreturn]] void serve_requests(const std::function<std::string(std::string request)>& answer);

/// A program that serves devices and reads HDF5 for this one: this one itself if it has called `offer_as_helper`, and
/// else the concord-cli that was installed with this library.
std::filesystem::path helper_program();
void offer_as_helper();

}  // namespace concord
