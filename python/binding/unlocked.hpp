// Releases the interpreter's lock for as long as it lives.
#pragma once

#include <chrono>
#include <thread>

#include "binding.hpp"

namespace concord::python {

class Unlocked {
public:
    Unlocked() : state_(PyEval_SaveThread()) {}
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { lock(); }

    /// Runs Python's signal handlers, on the thread that made this. Gives what one of them raised, or null.
    std::exception_ptr handle_signals() {
        lock();
        std::exception_ptr raised = PyErr_CheckSignals() == 0 ? nullptr : std::make_exception_ptr(nb::python_error());
        state_ = PyEval_SaveThread();
        return raised;
    }

private:
    void lock() {
        try {
            PyEval_RestoreThread(state_);
        } catch (...) {
            // At its exit, Python unwinds a daemon thread from here, which would abort the process. It waits instead.
            while (true) std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }

    PyThreadState* state_;
};

}  // namespace concord::python
