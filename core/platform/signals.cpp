#include "core/platform/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <string_view>

namespace concord {
namespace {

/// Safe in a signal handler.
[[noreturn]] void leave_at_once(std::string_view message, int status) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    _exit(status);
}

}  // namespace

const std::atomic<bool>& catch_interrupt() {
    static std::atomic<bool> interrupted;  // a signal handler can reach nothing but a global
    static std::atomic<double> first_time;
    for (const int caught : {SIGINT, SIGTERM, SIGHUP}) {
        const auto earlier = std::signal(caught, [](int signal) {
            timespec now{};
            clock_gettime(CLOCK_MONOTONIC, &now);
            const double time = static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
            if (!interrupted) first_time = time;
            // `timeout` and job schedulers signal twice. Only a user who presses Ctrl+C again means to lose the work.
            if (interrupted.exchange(true) && signal == SIGINT && time > first_time + 0.3) {
                std::signal(signal, SIG_DFL);
                std::raise(signal);
            }
        });
        if (caught == SIGHUP && earlier == SIG_IGN) std::signal(caught, SIG_IGN);  // as nohup asks
    }
    return interrupted;
}

void report_lost_files() {
    std::signal(SIGBUS, [](int /*signal*/) {
        leave_at_once(
            "error: an input file was cut short or lost while it was being read; run this again when it is complete\n",
            2);
    });
}

void report_driver_crashes() {
    for (const int caught : {SIGSEGV, SIGABRT, SIGILL}) {
        std::signal(caught, [](int /*signal*/) {
            leave_at_once(
                "error: the program crashed, most likely in the device's driver. Earlier results and checkpoints "
                "are as they were. Test the device with 'concord-cli verify', or use the cpu device\n",
                1);
        });
    }
}

void survive_size_limit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace concord
