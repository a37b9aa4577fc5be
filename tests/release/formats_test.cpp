// What release 1.0 stored must open in every later one. The samples in tests/data/formats never change.
#include "core/platform/files.hpp"
#include "core/study/history/history.hpp"
#include "shell.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

class Formats : public Shell {
protected:
    Formats() {
        std::filesystem::copy(project_file("tests/data/formats"), folder.path(),
                              std::filesystem::copy_options::recursive);
    }

    void make_newer(const std::string& file, const std::string& from, const std::string& to) const {
        folder.write(file, replace_all(folder.read(file), from, to));
    }
};

/// Each value of the sample has one of its kind in the same place.
void expect_superset(const Json& now, const Json& sample) {
    const Json flat = now.flatten();
    const Json wanted = sample.flatten();
    for (const auto& [place, value] : wanted.items()) {
        ASSERT_TRUE(flat.contains(place)) << place;
        EXPECT_STREQ(flat[place].type_name(), value.type_name()) << place;
    }
}

TEST_F(Formats, AStudyAndItsModelStillGiveTheirResults) {
    ASSERT_EQ(cli("fit study-1.toml --method mcmc --samples 100 --out r"), 0) << err();
    for (const std::string file : {"/fit.json", "/run.json"})
        expect_superset(json("r" + file), json("results-1" + file));
    for (const std::string file : {"/line.csv", "/fit.samples.csv"})
        EXPECT_EQ(split(folder.read("r" + file), "\n")[0], split(folder.read("results-1" + file), "\n")[0]);
    // The data lie on 2 + 30 q.
    EXPECT_NEAR(json("r/fit.json")["parameters"]["line"]["slope"]["value"], 30, 1e-6);
    EXPECT_EQ(load_curves(folder / "study-1.toml").figures.at("line").y.max, 20);
}

TEST_F(Formats, AHistoryStillBelongsToItsStudy) {
    const study::History history = study::read_history(folder / "study-1.history");
    const study::FitRecord& fit = history.fits.at(0);
    EXPECT_EQ(fit.key, study::fit_key(parse_curves(fit.text, fit.origin)));
    EXPECT_NEAR(fit.summary->posterior->marginals.at(1).mean, 30, 1);
    EXPECT_EQ(history.batch->series.at(0).files.at(0), folder / "line.csv");
    EXPECT_EQ(history.outcomes.at(0).status, study::ItemOutcome::Status::Converged);
    EXPECT_EQ(study::history_bytes(history, folder / "study-1.history"), folder.read("study-1.history"));
}

TEST_F(Formats, ABatchsItemIsStillKnownToBeDone) {
    ASSERT_EQ(cli("fit study-1.toml --each line=line.csv --out batch-1"), 0) << err();
    EXPECT_EQ(folder.read("batch-1/line/run.json"),
              read_file(project_file("tests/data/formats/batch-1/line/run.json"), 1));
}

TEST_F(Formats, ANewerOneIsRefusedAsSuch) {
    const std::string result = folder.read("batch-1/line/run.json");
    make_newer("batch-1/line/item.json", R"("format": 1)", R"("format": 2)");
    EXPECT_EQ(cli("fit study-1.toml --each line=line.csv --out batch-1"), 1);
    EXPECT_THAT(folder.read("batch-1/table.csv"), HasSubstr("this result has format 2"));
    EXPECT_EQ(folder.read("batch-1/line/run.json"), result);

    make_newer("study-1.history", "Concord history 1", "Concord history 2");
    EXPECT_THAT(refusal([&] { study::read_history(folder / "study-1.history"); }),
                HasSubstr("this history has format 2"));
    make_newer("model-1.model", "format 1", "format 2\nsomething { new }");
    EXPECT_EQ(cli("run study-1.toml --out r"), 2);
    EXPECT_THAT(err(), HasSubstr("this model file has format 2"));
    make_newer("study-1.toml", "format = 1", "format = 2\nsomething = 'new'");
    EXPECT_EQ(cli("run study-1.toml --out r"), 2);
    EXPECT_THAT(err(), testing::AllOf(HasSubstr("this study has format 2"), HasSubstr("a newer Concord")));

    std::filesystem::copy(project_file("tests/data/plastic.toml"), folder.path());
    folder.write("c", replace_all(read_file(project_file("tests/data/plastic-1.checkpoint"), 1), "checkpoint 1",
                                  "checkpoint 12"));
    EXPECT_EQ(cli("run plastic.toml --resume c --out r"), 2);
    EXPECT_THAT(err(), HasSubstr("this checkpoint has format 12"));
}

}  // namespace
}  // namespace concord::test
