// `run` and `fit` on drivers that lie, and on sound ones with work that is hard to get right.
#include "shell.hpp"

namespace concord::test {
namespace {

class SpotChecks : public Shell, public testing::WithParamInterface<std::string> {
protected:
    int compute(const std::string& fault, const std::string& command = "run s.toml") const {
        return faulty(fault, command + " --out r --precision " + GetParam());
    }
    Json run() const { return json("r/run.json"); }
};
INSTANTIATE_TEST_SUITE_P(, SpotChecks, testing::Values("single", "double"),
                         [](const auto& named) { return named.param; });

TEST_P(SpotChecks, AFaultAtTheUsersOwnValueIsCaughtAndTheResultsAreStillWritten) {
    write_study("core_shell_sphere", "thickness = 37.5");
    ASSERT_EQ(compute("value 37.5 0"), 3);
    EXPECT_THAT(err(), HasSubstr("model core_shell_sphere of dataset 'a'"));
    EXPECT_THAT(err(), HasSubstr("as if thickness were 0, not 37.5"));
    EXPECT_EQ(run()["verdict"], "diverges");
    EXPECT_EQ(split(trim(folder.read("r/a.csv")), "\n").size(), 101);

    ASSERT_EQ(compute("value 37.5 0", "run s.toml --no-spot-check"), 0);
    EXPECT_EQ(run()["spot_check"], nullptr);
    ASSERT_EQ(compute("value 38.5 0"), 0);
    EXPECT_EQ(run()["spot_check"]["agrees"], true);
    EXPECT_EQ(run()["verdict"], "unchecked");
    EXPECT_EQ(err(), "");
}

TEST_P(SpotChecks, EveryKindOfWrongNumberIsCaught) {
    write_study("sphere@hardsphere", "radius_pd = 0.1");
    std::vector<const char*> faults{"function sin 1.001", "element 50 nan", "limit 64", "parameter 1 1.01"};
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    // Under a sanitizer, the time that the check may take covers only a sample of this study.
    faults.push_back("element 50 1.01");
#endif
    for (const char* fault : faults) {
        EXPECT_EQ(compute(fault), 3) << fault << ": " << err();
        EXPECT_EQ(run()["verdict"], "diverges") << fault;
        std::filesystem::remove_all(folder / "r");
    }
}

TEST_P(SpotChecks, ADetectorIsSampledToItsLastPixel) {
    folder.write(
        "s.toml",
        "format = 1\nkind = 'scattering'\n[datasets.a]\nmodel = 'cylinder'\ndetector = { qmax = 0.2, pixels = 90 }");
    EXPECT_EQ(compute("limit 8096"), 3);
    EXPECT_EQ(compute("element 4321 nan"), 3);
    EXPECT_EQ(compute("limit 8100"), 0) << err();
}

TEST_P(SpotChecks, AWrongSizeThatStopsTheWorkIsStillBlamedOnTheDevice) {
    write_study("cylinder");
    EXPECT_EQ(compute("element 3 nan"), 3);
    EXPECT_THAT(err(), HasSubstr("opencl:0 disagrees with the CPU"));
    EXPECT_EQ(run()["verdict"], "diverges");
}

TEST_P(SpotChecks, AFitIsCheckedAtItsStartAndItsEnd) {
    const std::string fit = "fit rods.toml --set datasets.rods.parameters.radius.value=21.25";
    ASSERT_EQ(compute("", fit), 0) << err();
    // Wrong only at the start; right only at the start; and with nothing to start from.
    for (const char* fault : {"value 21.25 22", "stale", "element 50 nan"}) {
        std::filesystem::remove_all(folder / "r");
        EXPECT_EQ(compute(fault, fit), 3) << fault << ": " << err();
        EXPECT_EQ(json("r/fit.json")["verdict"], "diverges") << fault;
    }
}

TEST_P(SpotChecks, DeepMinimaAndThinShellsRaiseNoAlarm) {
    // The zeros of tan x = x, over a radius of 100.
    folder.write("s.toml",
                 "format = 1\nkind = 'scattering'\n[datasets.a]\nmodel = 'sphere'\n"
                 "q = [0, 0.04493409457909064, 0.07725251836937707, 0.10904121659428899]\n"
                 "parameters = { radius = 100, background = 0 }");
    EXPECT_EQ(compute(""), 0) << err();
    write_study("vesicle", "radius = 5000\nthickness = 0.5\nradius_pd = 0.1\nthickness_pd = 0.1");
    EXPECT_EQ(compute(""), 0) << err();
}

TEST_P(SpotChecks, AModelThatIsNaNOnEveryDeviceIsNoFaultOfThisOne) {
    folder.write("root.model", "format 1\nintensity = sqrt(q - 0.1)");
    write_study("root.model");
    EXPECT_EQ(compute(""), 1);
    EXPECT_THAT(err(), HasSubstr("gives NaN at q = 0.002"));
}

TEST_P(SpotChecks, RunningOutOfMemorySaysSo) {
    write_study("sphere");
    EXPECT_EQ(compute("memory 100"), 1);
    EXPECT_THAT(err(), HasSubstr("ran out of memory while reserving"));
}

class SinglePrecision : public Shell {};

TEST_F(SinglePrecision, AModelThatItCannotServeIsReportedAndThenRunsInDoubleOrOnTheCpu) {
    folder.write("cancels.model",
                 "format 1\nparameter large = 1e7\nintensity = (sqrt(large + q) - sqrt(large))*sqrt(large)");
    ASSERT_EQ(cli("verify --device opencl --models cancels.model --parts random --csv t.csv"), 0) << err();
    EXPECT_THAT(err(), HasSubstr("single precision cannot serve cancels.model"));
    EXPECT_THAT(cells("precision", "skip"), testing::ElementsAre("single"));
    EXPECT_THAT(cells("precision", "pass"), testing::ElementsAre("double"));

    write_study("cancels.model", "background = 0");
    for (const auto& [fault, device] : {std::pair{"", "opencl:0"}, {"single", "cpu"}}) {
        ASSERT_EQ(faulty(fault, "run s.toml --out r --precision single"), 0) << err();
        EXPECT_THAT(err(), HasSubstr(std::string("so the study ran in double precision on ") + device));
        EXPECT_EQ(json("r/run.json")["precision"], "double");
        // To first order the curve is q/2.
        EXPECT_NEAR(std::stod(folder.read("r/a.csv").substr(sizeof "q,I\n0.002")), 0.001, 1e-8);
    }
}

}  // namespace
}  // namespace concord::test
