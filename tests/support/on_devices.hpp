// One test, run on every device in both precisions.
#pragma once

#include <gmock/gmock.h>

#include "core/base/errors.hpp"
#include "core/device/device.hpp"

namespace concord::test {

/// Opened once, so that kernels are compiled once.
device::Device& shared_device(const std::string& id);

class OnDevices : public testing::TestWithParam<std::tuple<std::string, device::Precision>> {
protected:
    void SetUp() override;

    static device::Device& device() { return shared_device(std::get<0>(GetParam())); }
    static device::Precision precision() { return std::get<1>(GetParam()); }
    static kernel::Type real() { return device::real_type(precision()); }
    static double by_precision(double in_single, double in_double) {
        return precision() == device::Precision::Single ? in_single : in_double;
    }
};

inline auto all_targets() {
    return testing::Combine(testing::Values("reference", "cpu", "opencl"),
                            testing::Values(device::Precision::Single, device::Precision::Double));
}
std::string target_name(const testing::TestParamInfo<OnDevices::ParamType>& info);

/// The message of the InputError that `action` throws.
std::string refusal(const std::function<void()>& action);

}  // namespace concord::test
