// The runtime that a command's options ask for.
#pragma once

#include "app/commands/commands.hpp"
#include "core/study/runtime/runtime.hpp"

namespace concord::app {

/// `stop` is as for study::Runtime.
study::Runtime runtime_for(const DeviceOptions& options, bool spot_checks = true,
                           const std::atomic<bool>* stop = nullptr);

/// Opens the device, and prints what the user should know of it. Unless its driver `is_isolated` in another process, a
/// crash is reported from now on as the driver's.
study::Target open_target(study::Runtime& runtime, const study::ExpectedWork* work = nullptr, bool is_isolated = false);

/// For a command that is about one device. Throws InputError for "auto".
void require_named_device(const DeviceOptions& options);

}  // namespace concord::app
