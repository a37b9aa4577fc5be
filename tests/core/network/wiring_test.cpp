// Which synapses a rule makes, and in what order.
#include "tests/support/on_devices.hpp"
#include "tests/support/simulated.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

study::NetworkStudy joined(int sources, int targets, const std::string& rule, const std::string& more = "") {
    return network_study("0.1*ms", "[groups.A]\nsize = " + std::to_string(sources) +
                                       "\nthreshold = 'False'\n[groups.B]\nsize = " + std::to_string(targets) +
                                       "\n[synapses.S]\nsource = 'A'\ntarget = 'B'\nconnect = { " + rule + " }\n" +
                                       more);
}

/// Each is 10 i + j.
std::vector<double> pairs(const std::string& rule) {
    return Simulated(joined(3, 4, rule,
                            "equations = 'w : 1'\ninitial = { w = '10*i + j' }\n[monitors.m]\nkind = 'state'\nsource = "
                            "'S'\nvariables = ['w']"))
        .records["m.w"];
}

TEST(Connect, EachFormMakesItsPairsInBriansOrder) {
    EXPECT_THAT(pairs(""), ElementsAre(0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23));
    EXPECT_THAT(pairs("condition = 'i > j', n = 2"), ElementsAre(10, 10, 20, 20, 21, 21));
    EXPECT_THAT(pairs("j = 'i + 1'"), ElementsAre(1, 12, 23));
    EXPECT_THAT(pairs("i = '2 - j if j < 3'"), ElementsAre(20, 11, 2));
    EXPECT_THAT(pairs("j = 'k for k in range(i - 1, i + 3, 3)', skip_if_invalid = true"), ElementsAre(2, 10, 13, 21));
    EXPECT_THAT(pairs("i = [2, 0, 2], j = [1, 3, 1]"), ElementsAre(21, 3, 21));
    EXPECT_THAT(pairs("i = 1, j = [3, 0]"), ElementsAre(13, 10));
    EXPECT_THAT(pairs("p = 'int(j == 2)'"), ElementsAre(2, 12, 22));
    EXPECT_THAT(pairs("p = 0"), ElementsAre());
    EXPECT_EQ(pairs("j = 'k for k in sample(4, size=2)'").size(), 6);
}

TEST(Connect, AProbabilityAloneNeverGoesThroughAllPairs) {
    // There are 10^12 pairs.
    EXPECT_NEAR(built(joined(100'000, 10'000'000, "p = 1e-7"))->sizes[2], 100'000, 1500);
}

TEST(Connect, TheEstimateIsNearTheCount) {
    const study::NetworkStudy study = joined(2000, 2000, "condition = 'i != j', p = 'exp(-abs(i - j)/100)'");
    const double expected = 2 * (2000 * 99.5 - 100 * 100);
    EXPECT_NEAR(network::estimate(*study.model, usable_memory()).synapses, expected, 0.03 * expected);
    EXPECT_NEAR(built(study)->sizes[2], expected, 0.01 * expected);
}

TEST(Connect, MistakesNameTheirPlace) {
    const auto refused = [](const study::NetworkStudy& study) {
        return refusal([&] { network::build(study.model, 1 << 30); });
    };
    EXPECT_THAT(refused(joined(3, 3, "j = 'i + 1'")),
                HasSubstr("n.toml:13: synapses.S.connect: for i = 2, the other index is 3"));
    EXPECT_THAT(refusal([] { built(joined(3, 3, "i = [0], j = [3]")); }), HasSubstr("synapses.S.connect.j"));
    EXPECT_THAT(refused(joined(3, 3, "", "on_pre = 'w += 1'\nequations = 'w : 1'\ndelay = '(1 - i)*ms'")),
                HasSubstr("synapses.S.delay: a delay cannot be negative"));
    EXPECT_THAT(refused(joined(30000, 30000, "p = 0.5")), testing::ContainsRegex("synapses.S.*GB"));
}

}  // namespace
}  // namespace concord::test
