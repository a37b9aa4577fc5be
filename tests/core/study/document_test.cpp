#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/devices/all_devices.hpp"
#include "core/study/document/schema.hpp"
#include "core/study/runtime/runtime.hpp"

namespace concord::study {
namespace {

constexpr const char* decay_study = R"(format = 1
kind = "network"
[run]
duration = "1*ms"  # ten steps
[groups.G]
size = 1
equations = "dv/dt = -v/(10*ms) : volt"
initial = { v = "1*volt" }
[monitors.trace]
kind = "state"
source = "G"
variables = ["v"]
)";

TEST(Documents, SetKeepsCommentsAndGetGivesTypedValues) {
    Document document{decay_study, "decay.toml"};
    document.set({"run", "duration"}, "2*ms");
    document.set({"groups", "G", "size"}, 3);
    EXPECT_THAT(document.text, testing::HasSubstr("duration = \"2*ms\"  # ten steps"));
    EXPECT_TRUE(document.get({"groups", "G", "size"}).is_number_integer());
    EXPECT_EQ(document.get(path_of_keys("monitors.trace.variables")), DocumentValue::array({"v"}));
    document.set({"groups", "G", "initial"}, nullptr);
    EXPECT_TRUE(document.get({"groups", "G", "initial", "v"}).is_null());
    EXPECT_EQ(Document::of(document.get({}), "again.toml").get({"groups"}), document.get({"groups"}));
}

TEST(Documents, AnArrayGivenToOneCopyIsNotSeenByAnother) {
    const Document first{decay_study, "decay.toml"};
    const FieldPath field{"fit", "data"};
    ASSERT_TRUE(names_file(field));
    Document second = first;
    second.attach(field, arrays::Array::of(std::vector<double>(10), {10}));
    EXPECT_NE(second.attached(field), nullptr);
    EXPECT_TRUE(first.files->held.empty());
}

TEST(Runtimes, ATaskOutlivesItsRuntimeAndGivesArraysWithUnits) {
    const std::unique_ptr<Task> task = Runtime(app::all_devices()).start(Document{decay_study, "decay.toml"});
    task->run({});
    const std::vector<NamedArray> arrays = task->arrays();
    ASSERT_EQ(arrays.size(), 2);
    EXPECT_EQ(arrays[0].name, "trace.v");
    EXPECT_EQ(arrays[0].unit, "V");
    EXPECT_EQ(arrays[1].unit, "s");
    EXPECT_NEAR(arrays[0].values.to_vector<double>().back(), std::exp(-0.09), 1e-14);
}

}  // namespace
}  // namespace concord::study
