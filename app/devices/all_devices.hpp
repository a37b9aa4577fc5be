// The one place that names the back ends.
#pragma once

#include "core/device/device.hpp"

namespace concord::app {

device::DeviceCatalogue all_devices();

/// The first call of a program's `main`. It does not return in a process that was started to hold a device.
void serve_if_asked(int argc, char** argv);

}  // namespace concord::app
