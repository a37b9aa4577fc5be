// Every device, with its verdicts, as `devices --json` and Python give them.
#pragma once

#include "core/device/device.hpp"
#include "core/io/text/json.hpp"

namespace concord::study {

/// It has the lists "devices" and "missing".
io::Json device_list(const device::DeviceCatalogue& catalogue);

}  // namespace concord::study
