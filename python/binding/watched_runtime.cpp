#include "watched_runtime.hpp"

#include "app/devices/all_devices.hpp"

namespace concord::python {

// With the flag, drivers are held by other processes, where a crash cannot end the interpreter.
WatchedRuntime::WatchedRuntime(study::DeviceChoice choice)
    : choice_(std::move(choice)), runtime_(app::all_devices(), choice_, &stop_) {}

study::Runtime& WatchedRuntime::begin() {
    set_progress(0);
    set_status("");
    runtime_.choose(choice_);
    return runtime_;
}

Control WatchedRuntime::control() {
    return {&stop_, [this](double done) { set_progress(done); },
            [this](const std::string& stage) { set_status(stage); }};
}

void WatchedRuntime::set_status(std::string status) {
    const std::lock_guard lock(mutex_);
    status_ = std::move(status);
}

std::string WatchedRuntime::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

}  // namespace concord::python
