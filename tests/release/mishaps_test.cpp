// Whatever goes wrong around a run, there is a message, and what was saved stays.
#include <unistd.h>

#include "shell.hpp"

namespace concord::test {
namespace {

class Mishaps : public Shell {
protected:
    /// The names and the bytes of all that can be seen in a folder.
    std::string content(const std::string& name) const {
        EXPECT_EQ(shell("cd " + name + " && cksum *"), 0);
        return out();
    }
};

TEST_F(Mishaps, AReadOnlyFolderIsRefusedBeforeTheWork) {
    ASSERT_EQ(cli("fit rods.toml --out r"), 0);
    const std::string earlier = content("r");
    const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override " : "";
    if (shell("chmod a-w r && " + as_user + "true") != 0) GTEST_SKIP() << "root cannot give up its rights here";
    for (const char* out : {"r", "r/below"}) {
        EXPECT_EQ(shell(as_user + "\"$cli\" fit rods.toml --out " + out), 1);
        EXPECT_THAT(err(), HasSubstr("Permission denied; choose another folder"));
    }
    // Settings and a cache that cannot be written stop nothing.
    EXPECT_EQ(
        shell("XDG_CACHE_HOME=\"$PWD/r\" XDG_CONFIG_HOME=\"$PWD/r\" " + as_user + "\"$cli\" run rods.toml --out other"),
        0)
        << err();
    EXPECT_EQ(content("r"), earlier);
    shell("chmod u+w r");
}

TEST_F(Mishaps, AKillInTheMiddleOfAWriteLeavesTheEarlierFiles) {
    write_study("sphere");
    ASSERT_EQ(cli("run s.toml --out r"), 0);
    const std::string earlier = content("r");
    EXPECT_EQ(shell("\"$cli\" run s.toml --set datasets.a.q.points=3000000 --out r & "
                    "while kill -0 $! && ! ls -A r | grep -q tmp; do :; done; kill -9 $!; wait $!"),
              137);
    EXPECT_EQ(content("r"), earlier);
    EXPECT_EQ(cli("run s.toml --out r"), 0);
}

TEST_F(Mishaps, ADamagedCacheChangesNoNumber) {
    const std::string run = R"(XDG_CACHE_HOME="$PWD/cache" "$cli" run rods.toml --out )";
    ASSERT_EQ(shell(run + "first"), 0);
    for (const char* damage : {"truncate -s 100", "truncate -s 0", "sed -i s/H/I/g"}) {
        ASSERT_EQ(shell(damage + std::string(" cache/concord/kernels/* && ") + run + "again"), 0) << err();
        EXPECT_EQ(folder.read("again/rods.csv"), folder.read("first/rods.csv"));
    }
}

TEST_F(Mishaps, ALostDeviceLeavesACheckpointThatTheCpuFinishes) {
    std::filesystem::copy(project_file("tests/data/plastic.toml"), folder.path());
    ASSERT_EQ(cli("run plastic.toml --out r"), 0);
    const std::string earlier = content("r");
    const std::string longer = "run plastic.toml --set 'run.duration=\"1*second\"' --out ";
    EXPECT_EQ(faulty("lost 3000", longer + "r --checkpoint c --checkpoint-every 0"), 1);
    EXPECT_THAT(err(), HasSubstr("the OpenCL device failed"));
    EXPECT_EQ(content("r"), earlier);
    ASSERT_EQ(cli(longer + "finished --resume c"), 0) << err();
    EXPECT_EQ(json("finished/run.json")["complete"], true);
}

TEST_F(Mishaps, ADriverThatFailsOrCrashesInAFitIsBlamed) {
    ASSERT_EQ(cli("fit rods.toml --out r"), 0);
    const std::string earlier = content("r");
    EXPECT_EQ(faulty("lost 3", "fit rods.toml --out r"), 1);
    EXPECT_THAT(err(), HasSubstr("try the cpu device"));
    EXPECT_EQ(faulty("crash", "fit rods.toml --out r"), 1);
    EXPECT_THAT(err(), HasSubstr("most likely in the device's driver"));
    EXPECT_EQ(content("r"), earlier);
}

}  // namespace
}  // namespace concord::test
