#include "app/commands/console.hpp"
#include "core/platform/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace concord::app {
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
    return since_shown_.seconds() >= 0.2 && is_error_output_a_terminal();
}

void ProgressLine::show(const std::string& text) {
    if (!is_due()) return;
    since_shown_ = {};
    is_shown_ = true;
    std::fputs(("\r" + text + "\x1B[K").c_str(), stderr);  // a terminal that has gone must not end the work
}

}  // namespace concord::app
