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
    /// The number that follows these words, each time.
    std::vector<int> logged(const std::string& words) const {
        const std::string log = folder.read("log");
        std::vector<int> numbers;
        for (auto at = log.find(words); at != std::string::npos; at = log.find(words, at + 1))
            numbers.push_back(std::stoi(log.substr(at + words.size(), 12)));
        return numbers;
    }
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

TEST_F(StandIn, AnOldCardGetsTheToolkitThatStillKnowsIt) {
    write_study("power_law");
    ASSERT_EQ(run("STAND_IN_ARCHITECTURE=70"), 0) << err();
    EXPECT_THAT(folder.read("log"), HasSubstr("module sm_70\n"));
    ASSERT_EQ(with("STAND_IN_ARCHITECTURE=70", "devices"), 0);
    EXPECT_THAT(out(), HasSubstr("NVRTC 12.99"));
    ASSERT_EQ(
        shell(
            R"(mkdir -p kit/lib64 && cp "$LD_LIBRARY_PATH/libnvrtc.so.12" kit/lib64 && CUDA_HOME="$PWD/kit" "$cli" devices)"),
        0);
    EXPECT_THAT(out(), HasSubstr("NVRTC 12.99")) << "CUDA_HOME comes first";
}

TEST_F(StandIn, StepsAreReplayedAsAGraphInBlocksOfAtLeast64) {
    folder.write("s.toml",
                 "format = 1\nkind = 'network'\nrun.duration = '400*ms'\n[groups.P]\nsize = 600\nequations = 'dv/dt = "
                 "1/second : 1'\n"
                 "[monitors.m]\nkind = 'state'\nsource = 'P'\nvariables = ['v']\nrecord = [599]");
    ASSERT_EQ(run(""), 0) << err();
    EXPECT_THAT(logged("graph "), Not(testing::IsEmpty()));
    EXPECT_THAT(logged("in blocks of "), testing::Each(testing::Ge(64)));
    ASSERT_EQ(cli("array 'max(v)' v=r/m.v.npy --out last.csv"), 0);
    EXPECT_NEAR(std::stod(std::string(split(trim(folder.read("last.csv")), "\n").back())), 0.3999, 1e-12);
}

TEST_F(StandIn, AnErrorThatLastsCostsABatchOneItem) {
    folder.write("s.toml",
                 "format = 1\nkind = 'network'\nrun.duration = '1*ms'\nconstants.a = 1\n[groups.P]\nsize = "
                 "9\nequations = 'dv/dt = a/second : 1'");
    folder.write("fault", "");
    EXPECT_EQ(with("STAND_IN_FAULT=fault", "run s.toml --out r --device cuda --sweep 'constants.a=[1,2,3]'"), 1);
    EXPECT_THAT(out(), HasSubstr("2 done, 1 failed"));
    EXPECT_THAT(err(), HasSubstr("error 700"));

    // Curves that shared the launch are each given another.
    write_study("sphere");
    folder.write("fault", "");
    EXPECT_EQ(with("STAND_IN_FAULT=fault",
                   "run s.toml --out c --device cuda --sweep 'datasets.a.parameters.radius=[10,20,30]'"),
              0);
    EXPECT_THAT(out(), HasSubstr("3 done"));
    EXPECT_FALSE(std::filesystem::exists(folder / "fault"));
}

TEST_F(StandIn, TheFilesOfABatchShareTheirLaunchesAndGetTheirOwnAnswers) {
    const auto launches_for = [&](const std::string& radii) {
        EXPECT_EQ(with("", "fit rods.toml --out r --device cuda --sweep 'datasets.rods.parameters.radius.value=[" +
                               radii + "]'"),
                  0)
            << err();
        return logged("launch ").size();
    };
    const std::size_t alone = launches_for("19");
    EXPECT_LT(launches_for("18,19.5,20,21,22,23"), 2 * alone);
    ASSERT_EQ(cli("fit rods.toml --out plain"), 0);
    for (const auto& entry : std::filesystem::directory_iterator(folder / "r")) {
        if (!entry.is_directory()) continue;
        EXPECT_NEAR(json("r/" + entry.path().filename().string() + "/fit.json")["chi2"].get<double>(),
                    json("plain/fit.json")["chi2"].get<double>(), 1e-3);
    }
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
        // The card has 132 multiprocessors, each of which runs 4 warps of 32 at a time.
        EXPECT_GT(std::ranges::max(logged("launch ")), 132 * 4 * 32) << model;
    }
}

TEST_F(StandIn, RunningOutOfMemorySaysSo) {
    write_study("core_shell_sphere", "radius_pd = 0.1\nthickness_pd = 0.1");
    EXPECT_EQ(run("STAND_IN_MEMORY=20000"), 1);
    EXPECT_THAT(err(), HasSubstr("the CUDA device ran out of memory while reserving"));
}

}  // namespace
}  // namespace concord::test
