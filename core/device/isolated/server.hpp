// The child's side of an isolated device.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

/// The only argument of a program that is started to serve a device.
constexpr std::string_view serve_argument = "--serve-device";

struct Drivers {
    std::function<std::vector<DeviceInfo>(const std::string& back_end)> list;
    decltype(DeviceCatalogue::open) open;
};

/// Does what the parent asks until the parent goes, and then ends the process.
[[noreturn]] void serve(const Drivers& drivers);

}  // namespace concord::device
