// The devices that interpret a kernel, one scalar at a time, with the C library's functions.
#pragma once

#include "core/device/device.hpp"

namespace concord::device {

/// Runs a kernel as it was written. It shares no approximation with the other devices, so it can check them.
DeviceInfo reference_info();
std::unique_ptr<Device> open_reference(int threads);

/// The `cpu` device of a build without LLVM. It optimises a kernel first.
DeviceInfo interpreted_cpu_info();
std::unique_ptr<Device> open_interpreted_cpu(int threads);

/// Rounds as badly as a sound GPU may, and differently for each seed. How far its results stray shows how far a
/// GPU's may.
std::unique_ptr<Device> open_jittered(std::uint64_t seed);

}  // namespace concord::device
