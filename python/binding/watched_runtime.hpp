// A runtime that works on one thread while another watches it, and may stop it.
#pragma once

#include <mutex>

#include "core/study/runtime/runtime.hpp"

namespace concord::python {

class WatchedRuntime {
public:
    explicit WatchedRuntime(study::DeviceChoice choice);

    /// For the working thread. It makes the choice of "auto" anew.
    study::Runtime& begin();
    Control control();
    void set_progress(double done) { done_ = done; }
    void set_status(std::string status);

    /// It stays stopped.
    void stop() { stop_ = true; }
    const std::atomic<bool>* stop_flag() const { return &stop_; }
    double progress() const { return done_; }
    std::string status() const;

private:
    study::DeviceChoice choice_;
    std::atomic<bool> stop_ = false;
    std::atomic<double> done_ = 0;
    mutable std::mutex mutex_;
    std::string status_;
    study::Runtime runtime_;
};

}  // namespace concord::python
