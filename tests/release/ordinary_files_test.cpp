// Files as people really save them, on machines as they really set them up.
#include <fmt/core.h>

#include "core/platform/files.hpp"
#include "shell.hpp"

namespace concord::test {
namespace {

using OrdinaryFiles = Shell;

std::string as_utf16(const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char c : ascii) bytes += {c, '\0'};
    return bytes;
}

TEST_F(OrdinaryFiles, AFitIsTheSameFromASpreadsheetOrNotepad) {
    ASSERT_EQ(cli("fit rods.toml --out plain"), 0);
    const std::string study = replace_all(folder.read("rods.toml"), "\n", "\r\n");
    const std::string data = folder.read("rods.dat");
    const std::string rows = replace_all(data.substr(data.find('\n', data.rfind('#')) + 1), "\n", "\r\n");
    const std::string german = replace_all(rows, ".", ",");
    for (const auto& [table, text] :
         {std::pair{"\xEF\xBB\xBFq,I,dI,dq\r\n" + replace_all(rows, " ", ","), "\xEF\xBB\xBF" + study},
          {"St\xE4"
           "bchen, 25 \xB0"
           "C;;;\r\n;;;\r\n" +
               replace_all(german, " ", ";") + ";;;\r\n",
           study},
          {as_utf16("Run 12\r\n\r\n" + replace_all(german, " ", "\t")), as_utf16(study)}}) {
        folder.write("rods.dat", table);
        folder.write("rods.toml", text);
        ASSERT_EQ(cli("fit rods.toml --out saved"), 0) << err();
        EXPECT_EQ(folder.read("saved/fit.json"), folder.read("plain/fit.json"));
    }
}

TEST_F(OrdinaryFiles, AStudysMistakeNamesItsCause) {
    for (const auto& [line, cause] : {std::pair{"radius = 40,5", "decimal point"},
                                      {"radius = { value = 40,5 }", "decimal point"},
                                      {"radius = “a.sld”", "straight quotes"},
                                      {R"(radius = "C:\Users")", "in place of"}}) {
        write_study("sphere", line);
        EXPECT_EQ(cli("run s.toml --out r"), 2);
        EXPECT_THAT(err(), testing::AllOf(HasSubstr("s.toml:7"), HasSubstr(cause)));
    }
}

TEST_F(OrdinaryFiles, AGermanLocaleChangesNoByte) {
    if (shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8") != 0) GTEST_SKIP() << "the locales package is missing";
    const std::string german = R"(LOCPATH="$PWD" LC_ALL=de_DE.UTF-8 )";
    ASSERT_EQ(shell(german + "env printf %.1f 1"), 0);
    ASSERT_EQ(out(), "1,0");
    for (const std::string device : {"cpu", "opencl"}) {
        ASSERT_EQ(cli("fit rods.toml --out plain --device " + device), 0);
        ASSERT_EQ(shell(fmt::format(R"({}"$cli" fit rods.toml --out german --device {})", german, device)), 0) << err();
        EXPECT_EQ(folder.read("german/rods.csv"), folder.read("plain/rods.csv"));
#ifdef CONCORD_WINDOW
        setenv("window", CONCORD_WINDOW, 1);
        setenv("QT_QPA_PLATFORM", "offscreen", 1);
        ASSERT_EQ(shell(fmt::format(R"({}"$window" rods.toml --fit --export e --device {})", german, device)), 0)
            << err();
        EXPECT_EQ(folder.read("e/results/rods.csv"), folder.read("plain/rods.csv"));
        EXPECT_THAT(folder.read("e/rods.svg"), HasSubstr(">0.01<"));
#endif
    }
}

TEST_F(OrdinaryFiles, ANameThatLooksLikeAFormulaStaysText) {
    folder.write("s.toml", replace_all(folder.read("rods.toml"), "datasets.rods", "datasets.'=1+1 &amp;'"));
    ASSERT_EQ(cli("fit s.toml --method mcmc --samples 100 --out r"), 0) << err();
    EXPECT_THAT(folder.read("r/fit.samples.csv"), testing::AllOf(testing::StartsWith("'=1+1"), Not(HasSubstr(",="))));
#ifdef CONCORD_WINDOW
    setenv("window", CONCORD_WINDOW, 1);
    ASSERT_EQ(shell("QT_QPA_PLATFORM=offscreen \"$window\" s.toml --fit --export e"), 0) << err();
    EXPECT_THAT(folder.read("e/=1+1 &amp;.svg"), HasSubstr(">=1+1 &amp;amp;<"));
    EXPECT_THAT(folder.read("e/fit.correlations.csv"), testing::AllOf(Not(HasSubstr("\n=")), Not(HasSubstr(",="))));
#endif
}

}  // namespace
}  // namespace concord::test
