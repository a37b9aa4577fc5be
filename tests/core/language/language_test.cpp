#include "core/language/checker.hpp"
#include "core/language/parser.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

language::Variables check_script(const std::string& text) {
    const language::Script script = language::parse_script(text, "m");
    return language::check(script.functions, script.statements, {"q", "radius"});
}

std::string repeated(const std::string& piece, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += piece;
    return text;
}

TEST(Language, MistakesAreReportedByLineAndColumn) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"a = 1\nb = 2 * raduis", "m:2:9: unknown name 'raduis'; did you mean 'radius'?"},
        {"a = sine(q)", "m:1:5: unknown function 'sine'; did you mean"},
        {"a = sin(q, 2)", "m:1:5: 'sin' takes 1 argument(s), not 2"},
        {"a = (q + 1", "m:1:11: expected ')', found the end"},
        {"a = 2 q", "m:1:7: expected an operator or a new line"},
        {"# Å\na = q $ 2", "m:2:7: unexpected character '$'"},
        {"a = 1e999", "m:1:5: this number is out of range"},
        {"a = 1 + (q < 2)", "m:1:12: expected a number, found a condition"},
        {"a = if q then 1 else 2", "m:1:8: expected a condition, found a number"},
        {"q = 1", "m:1:1: 'q' cannot be changed"},
        {"for i = 1 to 3 {\n b = i\n}\na = b", "m:4:5: unknown name 'b'"},
        {"function f(x) = f(x)", "m:1:17: unknown function 'f'"},
        {"function f(x) = x*radius", "m:1:19: unknown name 'radius'"},
        {"a = integral(t = 0 to 1, t)", "m:1:27: expected ',' and the integrand's phase"},
        {"title \"open\nb = 1", "m:1:7: this text has no closing"},
    };
    for (const auto& mistake : cases)
        EXPECT_THAT(refusal([&] { check_script(mistake.first); }), StartsWith(mistake.second));
}

TEST(Language, DeepNestingIsRefusedRatherThanOverflowingTheStack) {
    for (const char* piece : {"(", "-", "q + ", "2^", "not "}) {
        EXPECT_THAT(refusal([&] { check_script("a = " + repeated(piece, 50'000) + "q"); }),
                    HasSubstr("nested more than"));
    }
    EXPECT_THAT(refusal([&] { check_script(repeated("for i = 1 to 2 {\n", 5000)); }), HasSubstr("nested more than"));
}

TEST(Language, CallsThatWouldExpandWithoutBoundAreRefused) {
    std::string text = "function f0(x) = x\n";
    for (int i = 1; i < 60; ++i) {
        const std::string inner = "f" + std::to_string(i - 1) + "(x)";
        text.append("function f" + std::to_string(i) + "(x) = ").append(inner).append(" + ").append(inner).append("\n");
    }
    EXPECT_THAT(refusal([&] { check_script(text); }), HasSubstr("over the limit"));
}

TEST(Language, DependenceOnAnInputIsFollowedThroughLoops) {
    const language::Variables variables = check_script("a = 0\nb = 0\nc = radius\nfor i = 1 to 2 {\n a = b\n b = q\n}");
    EXPECT_THAT(variables.at("a").inputs, ElementsAre("q"));
    EXPECT_THAT(variables.at("c").inputs, ElementsAre("radius"));
}

}  // namespace
}  // namespace concord::test
