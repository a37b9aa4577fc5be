// The CUDA host code and the printed source, on the stand-in of tests/drivers.
#include "shell.hpp"

namespace concord::test {
namespace {

class StandIn : public Shell {
protected:
    int with(const std::string& settings, const std::string& arguments) const {
        return shell("rm -f log; STAND_IN_LOG=log " + settings + " \"$cli\" " + arguments);
    }
    int run(const std::string& settings) const { return with(settings, "run s.toml --out r --device cuda"); }
};

TEST_F(StandIn, PassesTheQuickSuite) {
    ASSERT_EQ(cli("verify --device cuda --quick"), 0) << err();
    EXPECT_THAT(out(), HasSubstr("not a GPU"));
}

TEST_F(StandIn, KernelsAreCompiledForTheCardOrAsPtxForANewerOne) {
    write_study("power_law");
    for (const auto& [card, target] :
         {std::pair{"75", "sm_75"}, {"90", "sm_90"}, {"89", "compute_86"}, {"150", "compute_120"}}) {
        ASSERT_EQ(run(std::string("STAND_IN_ARCHITECTURE=") + card), 0) << err();
        EXPECT_THAT(folder.read("log"), HasSubstr(std::string("module ") + target + "\n"));
        EXPECT_EQ(json("r/run.json")["spot_check"]["agrees"], true);
    }
    EXPECT_EQ(run("STAND_IN_ARCHITECTURE=61"), 1);
    EXPECT_THAT(err(), HasSubstr("this card (sm_61) is older than any"));
}

TEST_F(StandIn, DevicesSaysWhetherTheCardOrTheToolkitIsMissing) {
    ASSERT_EQ(with("STAND_IN_CARDS=2", "devices"), 0);
    EXPECT_THAT(out(), HasSubstr("cuda:1"));
    ASSERT_EQ(with("STAND_IN_CARDS=0", "devices"), 0);
    EXPECT_THAT(out(), HasSubstr("cuda: the NVIDIA driver offers no CUDA card"));
    EXPECT_THAT(out(), HasSubstr("the toolkit is here"));
    // No toolkit is old enough for this driver.
    ASSERT_EQ(with("STAND_IN_DRIVER=10020", "devices"), 0);
    EXPECT_THAT(out(), HasSubstr("cuda: there is no NVRTC"));
    write_study("sphere");
    EXPECT_EQ(run("STAND_IN_CARDS=0"), 2);
    EXPECT_THAT(err(), HasSubstr("CUDA"));
}

TEST_F(StandIn, AHundredPointsWithDispersityReachEveryMultiprocessorSeveralTimes) {
    for (const auto& [model, sizes] : {std::pair{"core_shell_sphere", "radius_pd = 0.1\nthickness_pd = 0.1"},
                                       {"cylinder", "radius_pd = 0.1\nlength_pd = 0.1"},
                                       {"ellipsoid", "radius_polar_pd = 0.1"}}) {
        write_study(model, sizes);
        ASSERT_EQ(run(""), 0) << err();
        const std::string log = folder.read("log");
        // The card has 132 multiprocessors, each of which runs 4 warps of 32 at a time.
        EXPECT_GT(std::stoi(log.substr(log.rfind(' '))), 132 * 4 * 32) << model;
    }
}

TEST_F(StandIn, RunningOutOfMemorySaysSo) {
    write_study("core_shell_sphere", "radius_pd = 0.1\nthickness_pd = 0.1");
    EXPECT_EQ(run("STAND_IN_MEMORY=200000"), 1);
    EXPECT_THAT(err(), HasSubstr("the CUDA device ran out of memory while reserving"));
}

}  // namespace
}  // namespace concord::test
