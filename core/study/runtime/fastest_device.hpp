// The device id "auto": of the devices that agree with the CPU, the one that would finish this work first.
#pragma once

#include "core/study/runtime/opened_device.hpp"
#include "core/study/task/expected_work.hpp"

namespace concord::study {

constexpr std::string_view automatic_device = "auto";

/// Any other choice comes back as it is. `notes` gets a line for each device that was passed over, and why.
DeviceChoice with_fastest_device(DeviceChoice choice, const device::DeviceCatalogue& catalogue,
                                 const ExpectedWork& work, std::vector<std::string>& notes,
                                 const std::atomic<bool>& stop);

}  // namespace concord::study
