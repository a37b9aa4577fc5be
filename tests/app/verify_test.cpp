// The suite on sound devices, and the life of a verdict.
#include "shell.hpp"

namespace concord::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class Verify : public Shell {
protected:
    Json verdicts(const std::string& fault = "") const {
        EXPECT_EQ(shell(under(fault) + "\"$cli\" devices --json"), 0);
        return json("out")["devices"][2]["verdicts"];
    }
};

TEST_F(Verify, TheCpuPassesTheSuite) {
    ASSERT_EQ(cli("verify --models rpa --parts sensitivity --csv t.csv"), 0) << err();
    // The parameters of a component that rpa's case leaves out have no effect to check.
    EXPECT_THAT(cells("part", "skip"), ElementsAre("sensitivity"));
    ASSERT_EQ(cli("verify --quick --csv t.csv"), 0) << err();
    EXPECT_THAT(out(), HasSubstr("against reference"));
    EXPECT_THAT(folder.read("t.csv"),
                StartsWith("part,model,case,dimension,precision,parameter,error,tolerance,status\n"));
    EXPECT_THAT(cells("part", "pass"), ElementsAre("arrays", "known", "maths", "networks", "random", "sensitivity"));
    ASSERT_EQ(cli("run rods.toml --out r"), 0);
    EXPECT_EQ(json("r/run.json")["verdict"], "agrees");
}

TEST_F(Verify, AVerdictFollowsTheLastSuiteAndItsDriverAndPrecision) {
    const auto both = [](const char* single, const char* best) { return Json{{"single", single}, {"double", best}}; };
    ASSERT_EQ(faulty("", "verify --quick --models sphere --parts random"), 0);
    EXPECT_EQ(verdicts(), both("unchecked", "unchecked"));
    ASSERT_EQ(faulty("", "verify --quick --csv t.csv"), 0) << err();
    EXPECT_THAT(cells("part", "pass"), ElementsAre("arrays", "known", "maths", "networks", "random", "sensitivity"));
    EXPECT_EQ(verdicts(), both("agrees", "agrees"));
    EXPECT_EQ(verdicts("upgraded"), both("unchecked", "unchecked"));

    ASSERT_EQ(faulty("parameter 1 0 tgamma", "verify --quick --precision single"), 3);
    EXPECT_EQ(verdicts(), both("diverges", "agrees"));
    EXPECT_EQ(json("out")["devices"][2]["verdict"], "diverges");
    // This model is sound on it, and yet the result carries the warning.
    ASSERT_EQ(cli("run rods.toml --out r --device opencl --precision single"), 0);
    EXPECT_THAT(err(), StartsWith("warning: opencl:0 diverges from the CPU"));
    EXPECT_EQ(json("r/run.json")["verdict"], "diverges");
}

TEST_F(Verify, CtrlCKeepsTheRowsSoFarAndGivesNoVerdict) {
    EXPECT_EQ(shell(under("hang tgamma") +
                    "timeout --preserve-status -s INT --foreground 4 \"$cli\" verify --device opencl --csv t.csv"),
              1);
    EXPECT_THAT(folder.read("t.csv"), StartsWith("part,"));
    EXPECT_THAT(cells("part"), ElementsAre());
    EXPECT_EQ(verdicts()["double"], "unchecked");
}

TEST_F(Verify, AWrongKnownValueIsBlamedOnTheModelAndItsNameStaysText) {
    folder.write("m.model", "format 1\nintensity = 2*q\nknown \"=1+1, 'a'\"\nknown_intensity 0.21, q 0.1");
    EXPECT_EQ(cli("verify --models m.model --parts known --csv t.csv"), 3);
    EXPECT_THAT(err(), HasSubstr("not the device: the CPU gives 0.2 where the known value is 0.21"));
    EXPECT_THAT(folder.read("t.csv"), HasSubstr("known,m.model,\"'=1+1, 'a'\",1d,single"));
}

TEST_F(Verify, AHeavyStudyIsLightenedUntilItCanBeChecked) {
    write_study("parallelepiped", "length_c = 1e6\nlength_b = 3e4\nlength_a_pd = 0.1\nlength_a_pd_n = 9000");
    ASSERT_EQ(cli("verify s.toml --device opencl --precision double --csv t.csv"), 0) << err();
    EXPECT_THAT(cells("parameter", "pass"), testing::IsSupersetOf({"length_a", "length_c"}));
}

TEST_F(Verify, BadArgumentsExitWith2AndSayWhy) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"--models sphear", "'sphere'"},
        {"--parts math", "'maths'"},
        {"--parts random --sets 0", "no case"},
        {"--sets -1", "from 0 to 1000"},
        {"--timeout nan", "--timeout"},
        {"--device opencl:9", "unknown device"},
        {"--csv .", "name a file"},
        {"--csv a --report ./a", "a file each"},
        {"rods.toml --csv rods.dat", "would replace it"},
        {"rods.toml --models sphere", "one or the other"},
        {"--set a=1", "name one"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(cli("verify " + arguments), 2) << arguments;
        EXPECT_THAT(err(), HasSubstr(message));
    }
    EXPECT_EQ(faulty("single", "verify --precision double"), 2);
}

#ifdef CONCORD_WINDOW
TEST_F(Verify, EveryExportFromADeviceThatDivergesWarns) {
    setenv("window", CONCORD_WINDOW, 1);
    write_study("sphere");
    ASSERT_EQ(
        shell(under("element 50 nan") + "QT_QPA_PLATFORM=offscreen \"$window\" s.toml --device opencl --export e"), 3);
    EXPECT_THAT(err(), HasSubstr("warning: opencl:0 disagrees with the CPU"));
    for (const char* file : {"e/a.svg", "e/a.csv"}) EXPECT_THAT(folder.read(file), HasSubstr("diverges from the CPU"));
    EXPECT_EQ(json("e/results/run.json")["verdict"], "diverges");
}
#endif

}  // namespace
}  // namespace concord::test
