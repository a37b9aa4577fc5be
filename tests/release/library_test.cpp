// The installed header, as a program of someone else uses it.
#include <concord/concord.hpp>
#include <future>
#include <numbers>

#include "shell.hpp"

namespace concord::test {
namespace {

using Library = Shell;

TEST_F(Library, GivesASpheresCurveAndWritesOnlyWhenAsked) {
    write_study("sphere");
    const Outcome run = concord::run_study(folder / "s.toml", {.overrides = {"datasets.a.parameters.radius=30"}});
    const double x = 30 * run.arrays.at("a.q").numbers.at(40);
    const double form = 3 * (std::sin(x) - x * std::cos(x)) / std::pow(x, 3);
    EXPECT_NEAR(run.arrays.at("a.I").numbers.at(40), 25e-4 * 36'000 * std::numbers::pi * form * form + 0.001, 1e-9);
    EXPECT_FALSE(std::filesystem::exists(folder / "run.json"));
    concord::run_study(folder / "s.toml", {.out = folder / "r"});
    EXPECT_EQ(json("r/run.json")["version"], version());
}

TEST_F(Library, FitsOnSeveralThreadsAtOnce) {
    const auto fit = [&] { return concord::fit_study(folder / "rods.toml"); };
    std::future<Outcome> other = std::async(std::launch::async, fit);
    for (const Outcome& found : {fit(), other.get()}) {
        const Estimate& radius = found.parameters.at("rods.radius");
        EXPECT_NEAR(radius.value, 24, 4 * radius.error);  // as the data were simulated
        EXPECT_LT(radius.error, 0.1);
        EXPECT_TRUE(found.converged);
    }
}

TEST_F(Library, GivesANetworksRecordsByIndexAndThenTime) {
    folder.write("n.toml",
                 "format = 1\nkind = 'network'\nrun = { duration = '3*ms', dt = '1*ms' }\n"
                 "groups.P = { size = 2, equations = 'dv/dt = -v/(2*ms) : 1', initial = { v = 'i + 1' } }\n"
                 "monitors.m = { kind = 'state', source = 'P', variables = ['v'] }");
    const Values v = concord::run_study(folder / "n.toml").arrays.at("m.v");
    EXPECT_THAT(v.shape, testing::ElementsAre(2, 3));
    EXPECT_NEAR(v.numbers.at(4), 2 * std::exp(-0.5), 1e-14);
}

TEST_F(Library, SaysWhetherTheInputIsAtFault) {
    using testing::Property;
    EXPECT_THAT([&] { concord::run_study(folder / "gone.toml"); },
                testing::Throws<Error>(Property(&Error::is_of_input, true)));
    EXPECT_THAT([&] { concord::run_study(folder / "rods.toml", {.precision = "half"}); },
                testing::ThrowsMessage<Error>(HasSubstr("half")));
    EXPECT_THAT(
        [&] { concord::run_study(folder / "rods.toml", {.overrides = {"datasets.rods.parameters.sld=1e200"}}); },
        testing::Throws<Error>(Property(&Error::is_of_input, false)));
}

}  // namespace
}  // namespace concord::test
