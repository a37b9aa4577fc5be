// Timing a device, choosing one, and drivers with narrow limits.
#include "shell.hpp"

namespace concord::test {
namespace {

class ChoosingDevices : public Shell {};

TEST_F(ChoosingDevices, BenchTimesEachKindOfWorkInBothPrecisions) {
    ASSERT_EQ(cli("bench --quick --json --device opencl"), 0) << err();
    const Json report = Json::parse(out());
    EXPECT_EQ(report["device"], "opencl:0");
    ASSERT_EQ(report["timings"].size(), 14);
    for (const Json& timing : report["timings"]) {
        EXPECT_DOUBLE_EQ(timing["speedup"].get<double>(),
                         timing["cpu_seconds"].get<double>() / timing["seconds"].get<double>());
        EXPECT_GT(timing["copy_share"].get<double>() * timing["arithmetic_share"].get<double>(), 0);
    }
    ASSERT_EQ(cli("bench --quick --precision single"), 0) << err();
    EXPECT_THAT(out(), testing::AllOf(HasSubstr("GFLOP/s"), HasSubstr("spiking neurons"), Not(HasSubstr("double"))));
    EXPECT_EQ(cli("bench --device auto"), 2);
}

TEST_F(ChoosingDevices, AutoTakesNoDeviceThatIsUntestedOrDiverges) {
    write_study("sphere");
    ASSERT_EQ(cli("run s.toml --out r --device auto"), 0);
    EXPECT_EQ(err(), "") << "so little work needs no search";
    const std::string long_fit = "fit rods.toml --method mcmc --out r --device auto --max-evaluations 200";
    ASSERT_EQ(cli(long_fit), 0) << err();
    EXPECT_THAT(err(), HasSubstr("opencl:0 was passed over, since it has not been tested"));
    EXPECT_EQ(json("r/run.json")["device"], "cpu");

    ASSERT_EQ(faulty("dead", "verify --quick"), 3);
    ASSERT_EQ(cli(long_fit), 0) << err();
    EXPECT_EQ(json("r/run.json")["device"], "cpu");
}

TEST_F(ChoosingDevices, WorkIsCutToADriversLimitsOrRefusedWithThem) {
    std::string equations;
    for (int k = 0; k < 150; ++k)
        equations += "dx" + std::to_string(k) + "/dt = " + std::to_string(k) + "/second : 1\n";
    folder.write("s.toml",
                 "format = 1\nkind = 'network'\nrun.duration = '10*ms'\n[groups.P]\nsize = 900\nmethod = "
                 "'euler'\nequations = '''" +
                     equations + "'''\n[monitors.m]\nkind = 'state'\nsource = 'P'\nvariables = ['x149']");
    ASSERT_EQ(faulty("small 300000 1024", "run s.toml --out r"), 0) << err();
    ASSERT_EQ(faulty("small 300000 1024", "array 'max(cumsum(x, axes=0), axes=0)[-1]' x=r/m.x149.npy --out most.csv"),
              0)
        << err();
    EXPECT_NEAR(std::stod(std::string(split(trim(folder.read("most.csv")), "\n").back())), 149e-4 * 99 * 900, 1e-8);
    EXPECT_EQ(faulty("small 300000 1024",
                     "run s.toml --out r --set groups.P.size=90000 --set \"groups.P.equations='x149 : 1'\" --set "
                     "'monitors.m.record=[0]'"),
              1);
    EXPECT_THAT(err(), testing::AllOf(HasSubstr("reserving 705 kB"), HasSubstr("its largest array is 293 kB")));
}

TEST_F(ChoosingDevices, ACacheThatCannotBeWrittenHidesNoDevice) {
    write_study("sphere");
    folder.write("file", "");
    ASSERT_EQ(shell(R"(XDG_CACHE_HOME="$PWD/file/cache" "$cli" run s.toml --out r --device opencl)"), 0) << err();
    EXPECT_EQ(json("r/run.json")["device"], "opencl:0");
}

}  // namespace
}  // namespace concord::test
