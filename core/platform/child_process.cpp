#include "core/platform/child_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "core/base/stopwatch.hpp"
#include "core/platform/system.hpp"

namespace concord {
namespace {

/// The descriptor on which the child finds its socket. A message there is its size, as 64 bits, and then its bytes.
constexpr int child_socket = 3;
constexpr int poll_milliseconds = 50;
constexpr std::uint64_t reply_limit = std::uint64_t{1} << 32U;
/// A process that is stuck inside a driver may not die even when killed.
constexpr double exit_seconds = 2;

[[noreturn]] void fail_to_start(int error) {
    throw ComputeError("cannot start concord-cli as a helper: " + std::generic_category().message(error));
}

/// Calls `transfer` until all the bytes have gone through. Without the parent there is nothing left to do.
template <typename Transfer, typename Byte>
void transfer_all(Transfer transfer, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t count = transfer(child_socket, bytes, size, MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) _exit(0);
        bytes += count;
        size -= count;
    }
}

/// Even a hung driver must not outlive the parent.
void end_with_parent() {
    std::thread([] {
        pollfd watched{child_socket, 0, 0};  // a hang-up is always reported
        while (poll(&watched, 1, -1) <= 0) {
        }
        _exit(0);
    }).detach();
}

std::atomic<bool>& is_own_helper() {
    static std::atomic<bool> is_so;
    return is_so;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program, std::string argument) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], child_socket);
    // In a group of its own it misses Ctrl+C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string name = "concord";
    const std::array<char*, 3> arguments{name.data(), argument.data(), nullptr};
    const int error = posix_spawn(&process_, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        fail_to_start(error);
    }
    socket_ = ends[0];
    parent_ = getpid();
}

bool ChildProcess::is_running() const {
    return socket_ >= 0 && parent_ == getpid();
}

int ChildProcess::end() {
    if (!is_running()) return 0;
    kill(process_, SIGKILL);
    close(socket_);
    socket_ = -1;
    int status = 0;
    for (const Stopwatch watch; waitpid(process_, &status, WNOHANG) == 0 && watch.seconds() < exit_seconds;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return status;
}

void ChildProcess::report_crash() {
    const int status = end();
    throw DeviceLost(fmt::format("the driver crashed ({})", WIFSIGNALED(status)
                                                                ? strsignal(WTERMSIG(status))
                                                                : fmt::format("exit status {}", WEXITSTATUS(status))),
                     false);
}

void ChildProcess::transfer(bool is_sending, char* bytes, std::size_t size, Timeout& timeout, double spent_before) {
    constexpr int flags = MSG_NOSIGNAL | MSG_DONTWAIT;
    while (size > 0) {
        if (timeout.stop != nullptr && timeout.stop->load() && timeout.spent - spent_before >= timeout.stop_seconds) {
            end();
            throw Stopped();
        }
        if (timeout.spent > timeout.seconds) {
            end();
            throw DeviceLost(fmt::format("the driver hung, or needs more than {:g} s", timeout.seconds), true);
        }
        const Stopwatch watch;
        pollfd watched{socket_, static_cast<short>(is_sending ? POLLOUT : POLLIN), 0};
        poll(&watched, 1, poll_milliseconds);
        // A far longer wait means that this process was suspended, which is no fault of the driver.
        timeout.spent += std::min(watch.seconds(), 4e-3 * poll_milliseconds);
        const ssize_t count = is_sending ? send(socket_, bytes, size, flags) : recv(socket_, bytes, size, flags);
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
        if (count <= 0) report_crash();
        bytes += count;
        size -= count;
    }
}

std::string ChildProcess::exchange(const std::string& request, Timeout& timeout) {
    if (!is_running()) throw DeviceLost("the device was lost earlier in this work", false);
    if (timeout.is_for_each_request) timeout.spent = 0;
    const double before = timeout.spent;
    std::uint64_t size = request.size();
    std::string framed = std::string(reinterpret_cast<const char*>(&size), sizeof size) + request;
    transfer(true, framed.data(), framed.size(), timeout, before);
    transfer(false, reinterpret_cast<char*>(&size), sizeof size, timeout, before);
    if (size > reply_limit) report_crash();
    std::string reply(size, '\0');
    transfer(false, reply.data(), size, timeout, before);
    return reply;
}

void serve_requests(const std::function<std::string(std::string)>& answer) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    end_with_parent();
    for (;;) {
        std::uint64_t size = 0;
        transfer_all(recv, reinterpret_cast<char*>(&size), sizeof size);
        std::string request(size, '\0');
        transfer_all(recv, request.data(), size);
        std::string reply = answer(std::move(request));
        size = reply.size();
        reply.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
        transfer_all(send, reply.data(), reply.size());
    }
}

void offer_as_helper() {
    is_own_helper() = true;
}

std::filesystem::path helper_program() {
    // This name still leads to the running program after an upgrade has replaced its file.
    if (is_own_helper()) return "/proc/self/exe";
    const std::filesystem::path folder = module_file().parent_path();
    std::error_code missing;
    for (const char* way : {".", "bin", "../bin", "../../bin"}) {
        if (std::filesystem::exists(folder / way / "concord-cli", missing)) return folder / way / "concord-cli";
    }
    return folder / "concord-cli";
}

}  // namespace concord
