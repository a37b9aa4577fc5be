#include "tests/support/on_devices.hpp"

#include <map>

#include "app/devices/all_devices.hpp"
#include "core/base/text.hpp"

namespace concord::test {

device::Device& shared_device(const std::string& id) {
    // Never destroyed: drivers may already be gone when a program's statics are.
    static auto& opened = *new std::map<std::string, std::unique_ptr<device::Device>>;
    if (!opened[id]) opened[id] = app::all_devices().open(id, 0);
    return *opened[id];
}

std::vector<std::string> test_devices() {
    const char* chosen = std::getenv("CONCORD_TEST_DEVICES");
    const std::vector<std::string_view> ids = split(chosen == nullptr ? "reference,cpu,opencl,cuda" : chosen, ",");
    return {ids.begin(), ids.end()};
}

void OnDevices::SetUp() {
    if (precision() == device::Precision::Double && !device().info().has_double) GTEST_SKIP() << "no double precision";
}

std::string target_name(const testing::TestParamInfo<OnDevices::ParamType>& info) {
    return replace_all(std::get<0>(info.param), ":", "") + "_" + to_string(std::get<1>(info.param));
}

std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "nothing was refused";
}

}  // namespace concord::test
