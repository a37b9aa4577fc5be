#include "app/commands/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>

namespace concord::app {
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

void print_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) std::fputs(("warning: " + warning + "\n").c_str(), stderr);
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
    }
    for (const auto& row : rows) {
        for (std::size_t c = 0; c + 1 < row.size(); ++c) fmt::print("{:{}}  ", row[c], widths[c]);
        fmt::print("{}\n", row.back());
    }
}

ProgressLine::~ProgressLine() {
    if (is_shown_) std::fputs("\r\x1B[K", stderr);
}

void ProgressLine::show_part(double done, const std::string& more) {
    // A line that wraps cannot be rewritten.
    show(fmt::format("{:.40}: {:.0f}%{}{:.60}", stage_, 100 * done, more.empty() ? "" : ", ", more));
}

Control ProgressLine::control() {
    return {&catch_interrupt(),
            [this](double done) {
                if (is_due()) show_part(done);
            },
            [this](const std::string& stage) { stage_ = stage; }};
}

bool ProgressLine::is_due() const {
    return since_shown_.seconds() >= 0.2 && isatty(STDERR_FILENO) != 0;
}

void ProgressLine::show(const std::string& text) {
    if (!is_due()) return;
    since_shown_ = {};
    is_shown_ = true;
    std::fputs(("\r" + text + "\x1B[K").c_str(), stderr);  // a terminal that has gone must not end the work
}

}  // namespace concord::app
