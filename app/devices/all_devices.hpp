// The one place that names the back ends.
#pragma once

#include "core/device/device.hpp"

namespace concord::app {

/// `server` is a program that calls `serve_if_asked`. The default names the running one, even after an upgrade has
/// replaced its file.
device::DeviceCatalogue all_devices(const std::filesystem::path& server = "/proc/self/exe");

/// The first call of a program's `main`. It does not return in a process that was started to hold a device.
void serve_if_asked(int argc, char** argv);

}  // namespace concord::app
