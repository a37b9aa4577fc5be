// How long work is watched and stopped from another thread.
#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "core/base/errors.hpp"

namespace concord {

struct Control {
    const std::atomic<bool>* stop = nullptr;
    /// Called on the working thread, with the part of the current curve that is done.
    std::function<void(double)> on_progress;
    /// Called with what that part is of, such as "sampling", when that changes.
    std::function<void(const std::string&)> on_stage;

    void report(double done) const {
        if (on_progress) on_progress(done);
    }
    void begin(const std::string& stage) const {
        if (on_stage) on_stage(stage);
    }

    /// For `size` of `total` units of the work, from `first`. It must not outlive this.
    Control part(double first, double size, double total) const {
        if (!on_progress) return {stop};
        return {stop, [=, this](double done) { on_progress((first + done * size) / total); }};
    }

    bool is_stopped() const { return stop != nullptr && stop->load(); }
    void throw_if_stopped() const {
        if (is_stopped()) throw Stopped();
    }
};

}  // namespace concord
