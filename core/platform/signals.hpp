// What a program does on a signal. A library must call none of these.
#pragma once

#include <atomic>

namespace concord {

/// From now on, Ctrl+C or a request to terminate sets this flag, and a second one ends the program.
const std::atomic<bool>& catch_interrupt();

/// From now on, a mapped file that another program cuts short ends this one with a message.
void report_lost_files();

/// From now on, a crash ends the program with a message and status 1.
void report_driver_crashes();

/// A write past the limit on a file's size then fails with an error, and does not end the program.
void survive_size_limit();

}  // namespace concord
