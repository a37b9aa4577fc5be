#include "app/commands/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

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
    for (const int caught : {SIGINT, SIGTERM}) {
        std::signal(caught, [](int signal) {
            interrupted = true;
            std::signal(signal, SIG_DFL);
        });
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
    for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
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
    show(fmt::format("computing: {:.0f}%{}{:.60}", 100 * done, more.empty() ? "" : ", ", more));
}

bool ProgressLine::is_due() const {
    return since_shown_.seconds() >= 0.2 && isatty(STDERR_FILENO) != 0;
}

void ProgressLine::show(const std::string& text) {
    if (!is_due()) return;
    since_shown_ = {};
    is_shown_ = true;
    fmt::print(stderr, "\r{}\x1B[K", text);
}

}  // namespace concord::app
