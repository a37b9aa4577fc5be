// How long work is watched and stopped from another thread.
#pragma once

#include <atomic>
#include <functional>

#include "core/base/errors.hpp"

namespace concord {

struct Control {
    const std::atomic<bool>* stop = nullptr;
    /// Called on the working thread, with the part of the current curve that is done.
    std::function<void(double)> on_progress;

    void throw_if_stopped() const {
        if (stop != nullptr && stop->load()) throw Stopped();
    }
};

}  // namespace concord
