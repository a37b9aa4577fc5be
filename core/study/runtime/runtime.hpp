// The one door to the engine: the window, the command line, batches, the C++ library and Python all start tasks here.
#pragma once

#include "core/study/runtime/fastest_device.hpp"
#include "core/study/runtime/kinds.hpp"

namespace concord::study {

/// It opens a device when one is first needed, and keeps it, with its compiled kernels, while the choice stays. It
/// serves one thread at a time.
class Runtime {
public:
    /// With `stop`, which outlives it, a driver is held by another process: see DeviceCatalogue::open_isolated.
    explicit Runtime(device::DeviceCatalogue catalogue, DeviceChoice choice = {},
                     const std::atomic<bool>* stop = nullptr);

    /// Tasks that have started keep their device.
    void choose(DeviceChoice choice);

    /// "auto" becomes the fastest device for this work, or without any, the CPU. It lasts until the next `choose`.
    Target target(const ExpectedWork* work = nullptr, const Control& control = {});
    /// What the user should be told of the choice of device, since the last call.
    std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

    /// These throw InputError, ComputeError or Stopped.
    std::unique_ptr<Task> start(const Document& document, const TaskRequest& request = {}, const Control& control = {});
    std::unique_ptr<Task> start(const std::shared_ptr<const Study>& study, const TaskRequest& request = {},
                                const Control& control = {});

private:
    device::DeviceCatalogue catalogue_;
    DeviceChoice choice_;
    const std::atomic<bool>* stop_;
    std::shared_ptr<OpenedDevice> opened_;
    std::vector<std::string> notes_;
};

/// On a target that a runtime gave, or on a share of it, as the threads of a batch have. The study outlives the task.
std::unique_ptr<Task> start_task(const Study& study, const Target& target, const TaskRequest& request,
                                 const Control& control);

/// From the words of an option, of which `precision` may be empty. Throws InputError.
DeviceChoice device_choice(const std::string& id, const std::string& precision, int threads, bool spot_checks = true);

}  // namespace concord::study
