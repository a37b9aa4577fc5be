// The one place that names the back ends.
#pragma once

#include "core/device/device.hpp"

namespace concord::app {

device::DeviceCatalogue all_devices();

}  // namespace concord::app
