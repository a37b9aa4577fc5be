// The one place that names the back ends.
#pragma once

#include "core/device/device.hpp"
#include "core/platform/child_process.hpp"

namespace concord::app {

/// `server` is a program that calls `serve_if_asked`.
device::DeviceCatalogue all_devices(const std::filesystem::path& server = helper_program());

/// The first call of a program's `main`. It does not return in a process that was started as a helper.
void serve_if_asked(int argc, char** argv);

}  // namespace concord::app
