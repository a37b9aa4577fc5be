// The child's side of an isolated device.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

/// The only argument of a program that is started to serve a device.
constexpr std::string_view serve_argument = "--serve-device";

/// Does what the parent asks until the parent goes, and then ends the process.
[[noreturn]] void serve(const DeviceCatalogue& catalogue);

}  // namespace concord::device
