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

/// Those in CONCORD_TEST_DEVICES, with commas between, or else one of each back end.
std::vector<std::string> test_devices();

inline auto all_targets() {
    return testing::Combine(testing::ValuesIn(test_devices()),
                            testing::Values(device::Precision::Single, device::Precision::Double));
}
std::string target_name(const testing::TestParamInfo<OnDevices::ParamType>& info);

/// The message of the InputError that `action` throws.
std::string refusal(const std::function<void()>& action);

}  // namespace concord::test
