// What is made of timings. Nothing here depends on how fast anything runs.
#include "core/base/text.hpp"
#include "core/bench/summary.hpp"
#include "core/bench/tuner.hpp"
#include "core/platform/files.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using device::Precision;
using testing::HasSubstr;
using verify::Verdict;

bench::Report card(double double_rate, double fit_speedup) {
    bench::Report report{{"cuda:0"}, {"cpu"}};
    report.precisions = {{Precision::Single, {1e11, 64e12}, Verdict::Agrees},
                         {Precision::Double, {1e11, double_rate}, Verdict::Agrees}};
    for (const Precision precision : {Precision::Single, Precision::Double}) {
        report.timings.push_back({"a small fit", "evaluation", precision, 1, fit_speedup});
        report.timings.push_back({"dense layers", "step", precision, 2e-6, 5e-4});
    }
    return report;
}

TEST(Advice, NamesTheWorkAndThePrecisionThatSuitTheCard) {
    EXPECT_EQ(advice(card(32e12, 3)), "Use cuda:0 for every kind of work.");
    EXPECT_EQ(advice(card(1e12, 0.5)),
              "Use cuda:0 for dense layers, in single precision, since its doubles are 64 times as slow.");
    bench::Report slow = card(32e12, 1.1);
    std::erase_if(slow.timings, [](const bench::Timing& timing) { return timing.unit == "step"; });
    EXPECT_THAT(advice(slow), HasSubstr("Stay on the cpu device"));
    bench::Report wrong = card(32e12, 3);
    wrong.precisions[0].verdict = Verdict::Diverges;
    EXPECT_THAT(advice(wrong), HasSubstr("Do not use cuda:0"));
}

TEST(Tuning, TheDefaultStaysUnlessAnotherIsClearlyFaster) {
    const device::Tunable tunable{.candidates = {128, 64, 256}};
    EXPECT_EQ(bench::fastest_candidate(tunable, std::array{1.0, 0.99, 1.2}), 128);
    EXPECT_EQ(bench::fastest_candidate(tunable, std::array{1.0, 0.9, 0.8}), 256);
}

TEST(Tuning, IsKeptForOneDeviceAndPrecisionAndNeverHoldsAnUncheckedValue) {
    const Scratch folder;
    const verify::Verdicts verdicts(folder.path());
    device::Device& gpu = shared_device("cuda");
    verdicts.store_settings(gpu.info(), Precision::Single, {{"curve_group", 64}, {"neuron_group", 65}});
    const device::SettingsInUse restores(gpu, {});
    verdicts.apply_settings(gpu);
    EXPECT_EQ(gpu.settings(Precision::Single), device::Settings{.curve_group = 64});
    EXPECT_EQ(gpu.settings(Precision::Double), device::Settings{});
    device::DeviceInfo upgraded = gpu.info();
    upgraded.driver += ".1";
    EXPECT_THAT(verdicts.find_settings(upgraded, Precision::Single), testing::IsEmpty());

    const std::filesystem::path file = std::filesystem::directory_iterator(folder.path())->path();
    const std::string whole = read_file(file, 1);
    for (const std::string& spoilt : {whole.substr(0, 40), replace_all(whole, "\"format\": 1", "\"format\": 2")}) {
        write_file(file, spoilt);
        EXPECT_THAT(verdicts.find_settings(gpu.info(), Precision::Single), testing::IsEmpty());
    }
}

TEST(Tuning, TimesOnlyWhatIsAskedForAndStartsNothingPastItsLimit) {
    const Scratch folder;
    const verify::Verdicts verdicts(folder.path());
    device::Device& gpu = shared_device("cuda");
    const device::SettingsInUse restores(gpu, {});
    bench::tune(gpu, Precision::Single, {{device::Tunable::Work::Curves}, 0}, verdicts, {});
    EXPECT_THAT(verdicts.find_settings(gpu.info(), Precision::Single), testing::IsEmpty());
    bench::tune(gpu, Precision::Single, {{device::Tunable::Work::Curves}, INFINITY}, verdicts, {});
    const device::Settings chosen = gpu.settings(Precision::Single);
    EXPECT_EQ(verdicts.find_settings(gpu.info(), Precision::Single),
              (verify::TimedSettings{{"curve_group", chosen.curve_group}, {"task_percent", chosen.task_percent}}));
}

}  // namespace
}  // namespace concord::test
