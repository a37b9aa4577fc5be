// The two programs, run as a user runs them.
#include "shell.hpp"

namespace concord::test {
namespace {

using testing::StartsWith;

class Programs : public Shell {};

TEST_F(Programs, NoInputIsReplacedByWayOfAFolderThatIsNotThere) {
    const std::string data = folder.read("rods.dat");
    folder.write("a.csv", data);
    folder.write("s.toml", "format = 1\nkind = 'scattering'\n[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'\n");
    for (const char* line :
         {"convert a.csv no/../a.csv", "run s.toml --out no/..", "verify s.toml --csv no/../a.csv"}) {
        EXPECT_EQ(cli(line), 2) << line;
        EXPECT_THAT(err(), testing::AnyOf(HasSubstr("being read"), HasSubstr("would replace it")));
        ASSERT_EQ(folder.read("a.csv"), data) << line;
    }
}

TEST_F(Programs, DevicesListsWhatThereIsAndWhyTheRestIsMissing) {
    ASSERT_EQ(cli("devices --json"), 0);
    EXPECT_EQ(json("out")["devices"][0]["id"], "cpu");
    EXPECT_EQ(json("out")["devices"][2]["id"], "opencl:0");
    ASSERT_EQ(shell("mkdir none && OCL_ICD_VENDORS=none \"$cli\" devices"), 0);
    EXPECT_THAT(folder.read("out"), HasSubstr("opencl: no OpenCL driver offers a device"));
}

TEST_F(Programs, ModelsListsNamesAndParameters) {
    ASSERT_EQ(cli("models"), 0);
    EXPECT_THAT(folder.read("out"), HasSubstr("hollow_cylinder"));
    ASSERT_EQ(cli("models cylinder --json"), 0);
    const Json length = json("out")["parameters"][5];
    EXPECT_EQ(length["name"], "length");
    EXPECT_EQ(length["default"], 400);
    EXPECT_EQ(length["limits"], Json::parse("[0, null]"));
}

TEST_F(Programs, FitWritesTheCurveTheParametersAndTheTimes) {
    ASSERT_EQ(cli("fit rods.toml --out r --device opencl --precision single --threads 1"), 0) << folder.read("err");
    EXPECT_THAT(folder.read("r/rods.csv"), StartsWith("q,I,data,error,residual\n0.003,"));
    const Json fit = json("r/fit.json");
    EXPECT_EQ(fit["converged"], true);
    EXPECT_EQ(fit["points"], 120);
    EXPECT_NEAR(fit["parameters"]["rods"]["radius"]["value"].get<double>(), 24, 0.2);
    EXPECT_DOUBLE_EQ(fit["reduced_chi2"].get<double>(), fit["chi2"].get<double>() / 116);
    const Json run = json("r/run.json");
    EXPECT_EQ(run["device"], "opencl:0");
    EXPECT_EQ(run["precision"], "single");
    EXPECT_EQ(run["verdict"], "unchecked");
    EXPECT_EQ(run["seconds"].size(), 5);
}

TEST_F(Programs, ConvertWritesCsvAndWarnsWithoutFailing) {
    folder.write("in.txt", "q;I\r\n0,2;5\r\n0,1;7\r\n0,3;nan\r\n");
    EXPECT_EQ(cli("convert in.txt x.csv"), 0);
    EXPECT_EQ(folder.read("x.csv"), "q,I\n0.1,7\n0.2,5\n");
    EXPECT_THAT(folder.read("err"), StartsWith("warning: in.txt"));
}

TEST_F(Programs, BadArgumentsExitWith2AndSayWhy) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"fti rods.toml", "did you mean 'fit'?"},
        {"run rods.toml --out r --devise cpu", "did you mean '--device'?"},
        {"run rods.toml", "--out"},
        {"run rods.dat --out r", "not a study"},
        {"run rods.toml --out rods.dat", "name a folder"},
        {"run rods.toml --out r --device cuda:7", "unknown device"},
        {"run rods.toml --out r --threads 0", "--threads"},
        {"models sphear", "'sphere'"},
        {"convert rods.dat x.pdf", ".csv"},
        {"fit rods.toml --out r --method dream", "choose from lm, de, mcmc"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(cli(arguments), 2) << arguments;
        EXPECT_THAT(folder.read("err"), HasSubstr(message));
    }
}

TEST_F(Programs, AFailedRunLeavesTheEarlierResultWhole) {
    ASSERT_EQ(cli("run rods.toml --out r"), 0);
    const std::string earlier = folder.read("r/rods.csv") + folder.read("r/run.json");
    EXPECT_EQ(cli("run rods.toml --out r --set datasets.rods.parameters.sld=1e200"), 1);
    // A limit on the size of files stands in for a full disk.
    EXPECT_EQ(shell("trap '' XFSZ; " + with_room(2) + "run rods.toml --out r --set datasets.rods.parameters.sld=3"), 1);
    EXPECT_THAT(folder.read("err"), HasSubstr("cannot write r/rods.csv"));
    EXPECT_EQ(folder.read("r/rods.csv") + folder.read("r/run.json"), earlier);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "r"), {}), 2);
}

TEST_F(Programs, SeveralCanFillOneCacheAtOnce) {
    ASSERT_EQ(
        shell(
            "export XDG_CACHE_HOME=\"$PWD/cache\"; for i in 1 2 3 4; do \"$cli\" run rods.toml --out r$i & done; wait"),
        0);
    EXPECT_EQ(folder.read("err"), "");
    for (const char* other : {"r2/rods.csv", "r3/rods.csv", "r4/rods.csv"})
        EXPECT_EQ(folder.read(other), folder.read("r1/rods.csv"));
}

#ifdef CONCORD_WINDOW
TEST_F(Programs, ExportNeedsNoDisplayAndGivesTheCommandLinesNumbers) {
    setenv("window", CONCORD_WINDOW, 1);
    const std::string window = "env -u DISPLAY -u WAYLAND_DISPLAY \"$window\" ";
    ASSERT_EQ(shell(window + "rods.toml --fit --export e"), 0) << folder.read("err");
    ASSERT_EQ(cli("fit rods.toml --out r"), 0);
    EXPECT_EQ(folder.read("e/results/fit.json"), folder.read("r/fit.json"));
    const std::string table = folder.read("r/rods.csv");
    EXPECT_EQ(folder.read("e/rods.csv"),
              "q (1/A),I (1/cm),data (1/cm),error (1/cm),residual" + table.substr(table.find('\n')));
    for (const char* picture : {"e/rods.png", "e/window.png"}) EXPECT_THAT(folder.read(picture), StartsWith("\x89PNG"));
    EXPECT_THAT(folder.read("e/rods.pdf"), StartsWith("%PDF"));
    EXPECT_THAT(folder.read("e/rods.svg"), HasSubstr(">q (Å⁻¹)</text>"));

    EXPECT_EQ(shell(window + "gone.toml --export e"), 2);
    EXPECT_EQ(shell(window + "rods.dat --fit --export e"), 2);
    EXPECT_EQ(shell(window + "rods.toml --device opncl --export e"), 2);
    folder.write("pole.toml", "format = 1\nkind = 'scattering'\n[datasets.a]\nmodel = 'power_law'\nq = [0]");
    EXPECT_EQ(shell(window + "pole.toml --export e"), 1);
    EXPECT_THAT(folder.read("err"), HasSubstr("infinity at q = 0"));
}
#endif

}  // namespace
}  // namespace concord::test
