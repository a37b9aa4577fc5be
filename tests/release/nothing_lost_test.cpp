// Checkpoints and earlier results outlive signals, failures and later runs.
#include "core/study/fit/fit.hpp"
#include "core/study/network/network_run.hpp"
#include "shell.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

class NothingLost : public Shell {
protected:
    NothingLost() {
        folder.write("n.toml",
                     "format = 1\nkind = 'network'\nrun.duration = '1*ms'\n"
                     "groups.G = { size = 20000, equations = 'dx/dt = (1 - x)/second : 1' }\n");
    }

    /// Runs for days, and does `action` once the first checkpoint is there. $! is the run.
    int interrupted(const std::string& action, const std::string& checkpoint = "c") const {
        return shell(
            R"("$cli" run n.toml --set run.duration="'1e5*second'" --out r --checkpoint-every 0.1 --checkpoint )" +
            checkpoint + " & while [ ! -e " + checkpoint + " ] && kill -0 $!; do sleep 0.02; done; " + action +
            "; wait $!");
    }
};

TEST_F(NothingLost, RepeatedSignalsAndAHangUpStillSave) {
    for (const char* signals : {"kill $!; sleep 0.001; kill $!; sleep 0.001; kill $!", "kill -HUP $!"}) {
        shell("rm -rf r c");
        EXPECT_EQ(interrupted(signals), 1);
        EXPECT_THAT(err(), HasSubstr("go on with --resume c"));
        EXPECT_EQ(json("r/run.json")["complete"], false);
    }
}

TEST_F(NothingLost, ACheckpointThatCannotBeWrittenLosesNoResults) {
    EXPECT_EQ(interrupted("kill -STOP $!; mv d gone; touch d; kill -CONT $!; kill $!", "d/c"), 1);
    EXPECT_THAT(err(), HasSubstr("the checkpoint was not saved"));
    EXPECT_GT(json("r/run.json")["time"], 0);
}

TEST_F(NothingLost, ACheckpointReplacesOnlyAnEarlierOne) {
    folder.write("notes", "mine");
    EXPECT_EQ(cli("run n.toml --out r --checkpoint notes"), 2);
    EXPECT_EQ(folder.read("notes"), "mine");
    ASSERT_EQ(cli("run n.toml --out r --checkpoint c"), 0);
    ASSERT_EQ(cli("run n.toml --out r --checkpoint c --set run.duration=\"'2*ms'\""), 0);
    EXPECT_EQ(err(), "");
    const std::string later = folder.read("c");
    ASSERT_EQ(cli("run n.toml --out r --checkpoint c"), 0);
    EXPECT_THAT(err(), HasSubstr("c.1"));
    EXPECT_EQ(folder.read("c.1"), later);
}

TEST_F(NothingLost, AnEarlierRunsFilesStayAndAreCalledStale) {
    ASSERT_EQ(cli("fit rods.toml --out r"), 0);
    EXPECT_EQ(json("r/run.json")["files"], Json({"rods.csv", "fit.json", "run.json"}));
    const std::string fit = folder.read("r/fit.json");
    write_study("sphere");
    for (int again = 0; again < 2; ++again) {
        ASSERT_EQ(cli("run s.toml --out r"), 0);
        EXPECT_THAT(err(), HasSubstr("fit.json, rods.csv are stale"));
    }
    EXPECT_EQ(json("r/run.json")["stale_files"], Json({"fit.json", "rods.csv"}));
    EXPECT_EQ(folder.read("r/fit.json"), fit);
}

TEST_F(NothingLost, AFailedItemsEarlierFitIsStale) {
    shell("cp rods.dat rods2.dat");
    ASSERT_EQ(cli("fit rods.toml --each 'rods=rods*.dat' --out b"), 0) << err();
    folder.write("rods2.dat", "nothing");
    EXPECT_NE(cli("fit rods.toml --each 'rods=rods*.dat' --out b"), 0);
    EXPECT_THAT(folder.read("b/table.csv"), HasSubstr("stale"));
    EXPECT_EQ(shell("! ls b/rods2/item.json && ls b/rods2/fit.json && grep -q stale_files b/rods2/run.json"), 0);
}

TEST_F(NothingLost, LongWorkBeforeTheFirstResultReportsItsProgress) {
    std::map<std::string, double> reached;
    std::string stage;
    const Control control{nullptr, [&](double part) { reached[stage] = part; },
                          [&](const std::string& next) { stage = next; }};
    const study::Target cpu{shared_device("cpu")};
    study::fit_study(load_curves(example("rods.toml")), cpu, {}, control);
    for (const char* name : {"edges.toml", "stdp.toml"})
        const study::NetworkRun run(load_network(example(name)), cpu, folder.path(), {}, control);
    EXPECT_EQ(reached["first evaluation"], 1);
    EXPECT_GT(reached["loading images"], 0.9);
    EXPECT_GT(reached.lower_bound("wiring ")->second, 0.9);
}

}  // namespace
}  // namespace concord::test
