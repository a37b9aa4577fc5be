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

/// All that a new kind must write.
class CountingTask : public Task {
public:
    void advance() override { counted_.push_back(static_cast<double>(counted_.size())); }
    bool is_finished() const override { return counted_.size() == 3; }
    RunRecord record() const override { return {}; }
    std::vector<NamedArray> arrays() override {
        return {{"count", arrays::Array::of(counted_, {std::ssize(counted_)})}};
    }
    std::vector<std::pair<std::string, double>> figures() const override { return {}; }
    std::string summary() const override { return "a count"; }
    std::vector<std::string> write_results(const std::filesystem::path&, Timing, bool) override { return {}; }

private:
    std::vector<double> counted_;
};

class CountingStudy : public Study {
public:
    std::vector<std::string> result_files() const override { return {}; }
    std::string identity() const override { return "count"; }
    std::unique_ptr<Task> start_run(const Target&, const TaskRequest&, const Control&) const override {
        return std::make_unique<CountingTask>();
    }
};

TEST(Runtimes, RunAKindThatTheyHaveNeverSeenAndRefuseToFitIt) {
    Runtime runtime(app::all_devices());
    const auto counting = std::make_shared<const CountingStudy>();
    const std::unique_ptr<Task> task = runtime.start(counting);
    task->run({});
    EXPECT_THAT(task->arrays().at(0).values.to_vector<double>(), testing::ElementsAre(0, 1, 2));
    EXPECT_THROW(runtime.start(counting, {.fit = FitOptions{}})->run({}), InputError);
}

}  // namespace
}  // namespace concord::study
