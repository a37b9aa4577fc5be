#include "core/platform/files.hpp"
#include "core/study/task/target.hpp"
#include "core/verify/suite.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using device::Precision;
using namespace verify;

/// Compares one number with 1, where rounding alone moves it by `noise` either way.
Agreement compared(double found, double noise, Precision precision = Precision::Single) {
    return compare(std::vector<Pair>{{found, 1, 1}},
                   {precision, [&](int seed, auto) { return std::vector{1 + (seed % 2 == 0 ? noise : -noise)}; }});
}

TEST(Tolerance, IsWideOnlyWhereRoundingMovesTheValue) {
    EXPECT_FALSE(compared(1.001, 1e-6).holds);
    EXPECT_TRUE(compared(1.001, 1e-3).holds);
    EXPECT_FALSE(compared(1.1, 1e-3).holds);
    EXPECT_FALSE(compared(1 + 1e-8, 1e-15, Precision::Double).holds);
    EXPECT_TRUE(compared(1 + 1e-8, 1e-8, Precision::Double).holds);
}

TEST(Tolerance, NaNFailsUnlessRoundingAloneGivesIt) {
    EXPECT_FALSE(compared(NAN, 1e20).holds);
    EXPECT_FALSE(compared(HUGE_VAL, 0).holds);
    EXPECT_TRUE(compared(NAN, HUGE_VAL).holds);
    EXPECT_TRUE(compared(NAN, HUGE_VAL).is_too_coarse());
}

TEST(Tolerance, AValueThatIsAllRoundingCannotFail) {
    // As 1/(a - b) is, where a and b are equal but for rounding.
    const auto noise = [](int seed, auto) { return std::vector{seed % 2 == 0 ? 1e12 : -3e12}; };
    EXPECT_TRUE(compare(std::vector<Pair>{{1, 5e14, 5e14}}, {Precision::Double, noise}).holds);
}

TEST(Tolerance, AnErrorThatEveryOptimisedRunSharesIsNotRounding) {
    const auto biased = [](int, auto) { return std::vector{1.001}; };
    EXPECT_FALSE(compare(std::vector<Pair>{{1.001, 1, 1}}, {Precision::Double, biased}).holds);
}

class StoredVerdicts : public testing::Test {
protected:
    void store(bool is_quick, const std::vector<Row>& rows, bool was_stopped = false) const {
        verdicts.store({.is_quick = is_quick},
                       {.device = card, .precisions = {Precision::Single}, .rows = rows, .was_stopped = was_stopped});
    }
    static Row row(Status status, bool is_quick = true) {
        return {.model = "sphere", .precision = Precision::Single, .status = status, .is_quick = is_quick};
    }
    Verdict verdict() const { return verdicts.find(card, Precision::Single).verdict; }

    Scratch folder;
    Verdicts verdicts{folder.path()};
    device::DeviceInfo card{"opencl:0", "Card", "1.0", true, "Maker", "0"};
};

TEST_F(StoredVerdicts, FollowTheDeviceAndNotItsNumber) {
    store(true, {row(Status::Fail)});
    card.id = "opencl:3";
    EXPECT_EQ(verdict(), Verdict::Diverges);
    card.serial = "1";
    EXPECT_EQ(verdict(), Verdict::Unchecked);
}

TEST_F(StoredVerdicts, TheQuickSuiteClearsOnlyWhatItCouldHaveFound) {
    store(false, {row(Status::Fail), row(Status::Fail, false)});
    store(true, {row(Status::Pass)});
    EXPECT_EQ(verdict(), Verdict::Agrees);
    store(false, {row(Status::Pass), row(Status::Fail, false)});
    store(true, {row(Status::Pass)});
    EXPECT_EQ(verdict(), Verdict::Diverges);
    store(false, {row(Status::Pass)});
    EXPECT_EQ(verdict(), Verdict::Agrees);
}

TEST_F(StoredVerdicts, ASuiteThatWasStoppedProvesOnlyItsFailures) {
    store(true, {row(Status::Pass)}, true);
    EXPECT_EQ(verdict(), Verdict::Unchecked);
    store(true, {row(Status::Fail)}, true);
    EXPECT_EQ(verdict(), Verdict::Diverges);
}

TEST_F(StoredVerdicts, ADamagedOrNewerFileCountsAsUnchecked) {
    store(true, {row(Status::Pass)});
    const std::filesystem::path file = *std::filesystem::directory_iterator(folder.path());
    const std::string rest = R"(, "verdict": "agrees", "needs_whole_suite": false, "needs_double": []})";
    write_file(file, R"({"format": 1)" + rest);
    EXPECT_EQ(verdict(), Verdict::Agrees);
    for (const std::string& text : {R"({"format": 2)" + rest, std::string("{"), std::string("[1]"), std::string()}) {
        write_file(file, text);
        EXPECT_EQ(verdict(), Verdict::Unchecked) << text;
    }
}

TEST_F(StoredVerdicts, AModelThatNeedsDoubleRunsInItFromThenOn) {
    card = shared_device("cpu").info();
    Row coarse = row(Status::Skip);
    coarse.needs_double = true;
    store(true, {coarse, row(Status::Pass)});
    const auto precision_for = [&](const char* name) {
        const study::Target target{shared_device("cpu"), Precision::Single, nullptr, true, verdicts};
        return study::run_study(load_curves(example(name)), target).precision;
    };
    EXPECT_EQ(precision_for("micelles.toml"), Precision::Double);
    EXPECT_EQ(precision_for("rods.toml"), Precision::Single);
}

}  // namespace
}  // namespace concord::test
