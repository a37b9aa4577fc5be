// Drivers that lie, crash and hang, and the suite that must name what is wrong with them.
#include "shell.hpp"

namespace concord::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

class Faults : public Shell, public testing::WithParamInterface<std::string> {
protected:
    int verify(const std::string& fault, const std::string& options) const {
        return faulty(fault, "verify --quick --csv t.csv --report r.txt --precision " + GetParam() + " " + options);
    }
};
INSTANTIATE_TEST_SUITE_P(, Faults, testing::Values("single", "double"), [](const auto& named) { return named.param; });

TEST_P(Faults, AParameterThatIsAlwaysZeroIsNamedAndNoOther) {
    ASSERT_EQ(verify("parameter 1 0", "--models fractal_core_shell --parts known,random,sensitivity"), 3);
    EXPECT_THAT(err(), HasSubstr("fractal_core_shell, parameter thickness: it computes as if thickness were always 0"));
    EXPECT_THAT(cells("parameter"), ElementsAre("thickness"));
    EXPECT_THAT(cells("part"), ElementsAre("known", "random", "sensitivity"));
}

TEST_P(Faults, AFaultInOneKernelOfOneModelSparesTheOthers) {
    ASSERT_EQ(verify("parameter 1 0 tgamma", "--models fractal_core_shell,core_shell_sphere --parts sensitivity"), 3);
    EXPECT_THAT(cells("model"), ElementsAre("fractal_core_shell"));
    EXPECT_THAT(cells("parameter"), ElementsAre("thickness"));
}

TEST_P(Faults, AParameterThatIsSlightlyOffIsNamed) {
    for (const auto& [number, name] : {std::pair{"0", "radius"}, {"3", "sld_shell"}}) {
        ASSERT_EQ(
            verify(std::string("parameter ") + number + " 1.01", "--models core_shell_sphere --parts sensitivity"), 3);
        EXPECT_THAT(cells("parameter"), ElementsAre(name));
    }
}

TEST_P(Faults, ParametersThatWouldEachEmptyTheCurveAreToldApart) {
    ASSERT_EQ(verify("parameter 2 0", "--models ellipsoid,parallelepiped,vesicle --parts sensitivity"), 3);
    EXPECT_THAT(cells("parameter"), ElementsAre("length_a", "radius_polar", "volfraction"));
}

TEST_P(Faults, AnAngleIsCheckedOnTheDetector) {
    ASSERT_EQ(verify("parameter 5 0", "--models cylinder --parts sensitivity"), 3);
    EXPECT_THAT(cells("dimension"), ElementsAre("2d"));
    EXPECT_THAT(cells("parameter"), ElementsAre("phi"));
}

TEST_P(Faults, AFunctionThatIsOffByATenthOfAPercentFailsAndBlamesNoParameter) {
    for (const auto& [function, model] : {std::pair{"sin", "sphere"}, {"exp", "gaussian_peak"}}) {
        ASSERT_EQ(verify(std::string("function ") + function + " 1.001", std::string("--models ") + model), 3);
        EXPECT_THAT(cells("part"), IsSupersetOf({"maths", "random", "sensitivity"}));
        EXPECT_THAT(cells("case"), Contains(function));
        EXPECT_THAT(cells("case", "pass"), Contains("cos"));
        EXPECT_THAT(err(), Not(HasSubstr(", parameter ")));
    }
}

TEST_P(Faults, ASmoothCurveHidesNoSmallErrorAtOnePoint) {
    const std::string factor = GetParam() == "single" ? "1.001" : "1.00000001";
    ASSERT_EQ(verify("element 20 " + factor, "--models power_law,mono_gauss_coil --parts random"), 3);
    EXPECT_THAT(cells("model"), ElementsAre("mono_gauss_coil", "power_law"));
    EXPECT_THAT(cells("model", "pass"), ElementsAre());
}

TEST_P(Faults, ANaNAtOnePointFails) {
    ASSERT_EQ(verify("element 20 nan", "--models sphere --parts random"), 3);
    EXPECT_THAT(err(), HasSubstr("sphere: the device gives NaN where the CPU gives"));
}

TEST_P(Faults, WorkItemsThatNeverRunFailOnlyTheLargeLaunches) {
    ASSERT_EQ(verify("limit 65536", "--parts maths"), 3);
    EXPECT_THAT(cells("case"), ElementsAre("launch of 1000003", "launch of 65537"));
    EXPECT_THAT(err(), HasSubstr("the first is number 65536"));
}

TEST_P(Faults, AStaleBufferFails) {
    ASSERT_EQ(verify("stale", "--models sphere"), 3);
    EXPECT_THAT(cells("case"), IsSupersetOf({"copies", "plain: one moved"}));
}

TEST_P(Faults, AtomicsAndShiftsAreChecked) {
    ASSERT_EQ(verify("rewrite atomic_add atomic_xchg", "--parts maths"), 3);
    EXPECT_THAT(cells("case"), ElementsAre("atomics"));
    ASSERT_EQ(verify("rewrite >> <<", "--parts maths"), 3);
    EXPECT_THAT(cells("case"), ElementsAre("integers"));
}

TEST_P(Faults, AFailedBuildACrashAndAHangEachFailOneModelAndStopNothing) {
    const std::string options = "--models fractal_core_shell,sphere --parts known --threads 1";
    ASSERT_EQ(verify("", options), 0);  // fills the driver's cache, so that only the hang takes long
    for (const auto& [fault, message] :
         {std::pair{"build", "could not build"}, {"crash", "crashed (Segmentation fault)"}, {"hang", "hung"}}) {
        ASSERT_EQ(verify(std::string(fault) + " tgamma", options + " --timeout 3"), 3);
        EXPECT_THAT(err(), HasSubstr(message));
        EXPECT_THAT(cells("model"), ElementsAre("fractal_core_shell"));
        EXPECT_THAT(cells("model", "pass"), ElementsAre("sphere"));
    }
}

TEST_P(Faults, ADriverThatDiesOnOpeningIsAFailedCase) {
    ASSERT_EQ(verify("dead", ""), 3);
    EXPECT_THAT(cells("case"), ElementsAre("opening"));
    ASSERT_EQ(shell(under("dead") + "\"$cli\" devices"), 0);
    EXPECT_THAT(out(), HasSubstr("opencl: the driver crashed"));
    EXPECT_THAT(out(), HasSubstr("cuda:0"));
}

TEST_P(Faults, LackOfMemoryAccusesNobody) {
    ASSERT_EQ(verify("memory 1000000", "--parts maths"), 1);
    EXPECT_THAT(err(), HasSubstr("out of memory"));
    EXPECT_THAT(cells("case", "skip"), ElementsAre("launch of 1000003"));
}

TEST_P(Faults, TheReportsCommandRepeatsTheFailure) {
    ASSERT_EQ(verify("parameter 2 0", "--models sphere --parts random --seed 7"), 3);
    const std::string report = folder.read("r.txt");
    for (const char* fact : {CONCORD_VERSION, "Linux", "Portable Computing Language", "opencl:0", "radius = "})
        EXPECT_THAT(report, HasSubstr(fact));
    const std::size_t entry = report.find("\nrandom / sphere");
    const std::size_t command = report.find("concord-cli ", entry) + 12;
    ASSERT_EQ(shell(under("parameter 2 0") + "\"$cli\" " +
                    report.substr(command, report.find('\n', command) - command) + " --report again.txt"),
              3);
    EXPECT_THAT(folder.read("again.txt"), HasSubstr(report.substr(entry, command - entry)));
}

TEST_P(Faults, AStudyIsCheckedAtItsOwnValues) {
    write_study("core_shell_sphere", "thickness = 37.5\nradius_pd = 0.1");
    const std::string options = "verify s.toml --csv t.csv --precision " + GetParam();
    ASSERT_EQ(faulty("value 37.5 37", options), 3);
    EXPECT_THAT(err(), HasSubstr("as if thickness were 37, not 37.5"));
    EXPECT_THAT(cells("parameter"), ElementsAre("thickness"));
    ASSERT_EQ(faulty("value 37.5 37", options + " --set datasets.a.parameters.thickness=20"), 0) << err();
    EXPECT_THAT(cells("parameter", "pass"), IsSupersetOf({"radius", "radius_pd", "thickness", "sld_core"}));
}

TEST_P(Faults, NoWorkGroupSizeIsAssumed) {
    for (const char* size : {"1", "48"})
        EXPECT_EQ(verify(std::string("gpu ") + size, "--models sphere --parts random,arrays"), 0) << err();
}

}  // namespace
}  // namespace concord::test
