// The changes that the window makes to a network's text.
#include "core/platform/files.hpp"
#include "core/study/document/form_fields.hpp"
#include "core/study/network/ready_made.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulated.hpp"

namespace concord::study {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

NetworkStudy parsed(const std::string& text) {
    return test::parse_network(text, "n.toml");
}

TEST(ReadyMade, EveryGroupFiresAndTakesAllThatIsOfferedForIt) {
    for (const ReadyMade& group : ready_made_groups()) {
        std::string text = with_part(empty_network_text(), group, "P");
        const auto add_all = [&](const std::vector<ReadyMade>& offered) {
            for (const ReadyMade& part : offered)
                text = with_part(text, part, free_part_name(parsed(text), part.path[1]));
            return offered.size();
        };
        const NetworkStudy alone = parsed(text);
        const NetworkPart part = parts_of(alone)[0];
        EXPECT_GE(add_all(ready_made_monitors(alone, part)), 2);
        EXPECT_GT(test::Simulated(parsed(text)).spikes("spikes").size(), 2) << group.title;
        EXPECT_EQ(add_all(ready_made_synapses(alone, part, part)), part.kind == NetworkPart::Kind::Neurons ? 4 : 0);
        add_all(ready_made_inputs(alone, part));
        EXPECT_FALSE(test::Simulated(parsed(text)).fault) << group.title;
    }
}

TEST(NetworkEdits, ARenamedOrRemovedPartTakesWhatHangsOnIt) {
    const std::string text = read_file(test::example("balanced.toml"), 1);
    const std::string renamed = with_part_name(text, parsed(text), {"groups", "E"}, "pyramidal");
    for (const char* line :
         {"[groups.pyramidal]", "source = \"pyramidal[:200]\"", "pyramidal = [200, 0]", "# inhibition over"})
        EXPECT_THAT(renamed, HasSubstr(line));
    std::vector<std::string> left;
    for (const NetworkPart& part : parts_of(parsed(without_part(text, parsed(text), {"groups", "E"}))))
        left.push_back(part.name());
    EXPECT_THAT(left, ElementsAre("I", "II", "to_I"));
    EXPECT_THAT(test::refusal([&] {
                    with_part_name(text, parsed(text), {"groups", "E"}, "rate");
                }),
                HasSubstr("taken"));
}

TEST(NetworkEdits, WhatIsTypedComesBackAndKeepsItsOrderAndComments) {
    const std::string text = read_file(test::example("balanced.toml"), 1);
    const auto round_trip = [&](const FormField& field, const std::string& typed) {
        return field_texts(with_field(text, field, typed), {field})[0];
    };
    EXPECT_EQ(round_trip({{"groups", "E", "equations"}, Spelling::Text}, "a : 1  # \"\"\" \\\nb : 1"),
              "a : 1  # \"\"\" \\\nb : 1");
    EXPECT_EQ(round_trip({{"groups", "E", "initial"}, Spelling::Pairs}, "z = 1\na = z*2\nm = [1, 2]"),
              "z = 1\na = z*2\nm = [1, 2]");
    EXPECT_EQ(round_trip({{"synapses", "EE", "connect", "p"}}, "0,25"), "0.25");
    EXPECT_EQ(round_trip({{"synapses", "EE", "delay"}}, "1,5 ms"), "1.5 ms");
    EXPECT_EQ(round_trip({{"monitors", "traces", "record"}}, "10:20:30"), "10:20:30");
    EXPECT_THAT(with_field(text, {{"constants"}, Spelling::Pairs}, "tau = 20*ms\ng = 5\nnew = 1"),
                testing::AllOf(HasSubstr("g = 5  # inhibition over excitation\nnew = 1"), Not(HasSubstr("J = "))));
}

}  // namespace
}  // namespace concord::study
