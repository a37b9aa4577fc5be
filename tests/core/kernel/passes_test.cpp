// That the passes save the work they are meant to. That they keep values is tested by running formulas.
#include "core/kernel/passes.hpp"

#include "core/kernel/separate.hpp"
#include "core/kernel/side_by_side.hpp"
#include "formulas.hpp"

namespace concord::test {
namespace {

using namespace kernel;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// For each use of `op` in the optimised formula, how many loops are around it.
std::vector<int> loop_depths(const std::string& formula, Op op) {
    Builder builder;
    const int memory = builder.buffer(Type::Float64);
    builder.store(
        memory, 0,
        lower(builder, Type::Float64, language::parse_expression(formula, ""), {{"x", builder.load(memory, 0)}}));
    std::vector<int> depths;
    int depth = 0;
    for (const Instruction& at : optimize(builder.kernel(), Expansion::MissingFunctions).code) {
        if (at.op == op) depths.push_back(depth);
        depth += (opens_region(at.op) ? 1 : 0) - (at.op == Op::End ? 1 : 0);
    }
    return depths;
}

Separation separated(const std::string& formula, std::size_t product_limit) {
    Builder builder;
    Bindings inputs;
    for (const char* name : {"a", "b", "c", "q"})
        inputs.emplace(name, builder.input(Type::Float64, static_cast<int>(inputs.size())));
    const Term root = lower(builder, Type::Float64, language::parse_expression(formula, ""), inputs);
    return separate(builder.kernel(), root.value, std::array{0, 1, 2}, product_limit);
}

TEST(Passes, FoldConstantsAndShareSubexpressions) {
    EXPECT_THAT(loop_depths("x*(2*3*sqrt(4)/12)", Op::Multiply), ElementsAre());
    EXPECT_THAT(loop_depths("sin(x + 1)*sin(1 + x)", Op::Sin), ElementsAre(0));
}

TEST(Passes, HoistEachValueToTheOutermostLoopItCan) {
    const std::string formula = "sum(i = 1 to 9, sum(j = 1 to 9, sin(x)*cos(i*x)*exp(j*i)))";
    EXPECT_THAT(loop_depths(formula, Op::Sin), ElementsAre(0));
    EXPECT_THAT(loop_depths(formula, Op::Cos), ElementsAre(1));
    EXPECT_THAT(loop_depths(formula, Op::Exp), ElementsAre(2));
}

TEST(Passes, HoistAWholeLoopThatDoesNotDependOnTheOneAroundIt) {
    EXPECT_THAT(loop_depths("sum(i = 1 to 9, i*sum(j = 1 to 9, sin(j*x)))", Op::Loop), ElementsAre(0, 0));
}

TEST(SideBySide, CopiesShareALoopUnlessItsLengthDiffers) {
    const auto loops_and_sines = [](const std::string& formula) {
        Builder fragment;
        const Bindings names{{"a", fragment.input(Type::Float64, 0)}, {"q", fragment.input(Type::Float64, 1)}};
        const Value root = lower(fragment, Type::Float64, language::parse_expression(formula, ""), names).value;
        Builder builder;
        const int memory = builder.buffer(Type::Float64);
        const Term q = builder.load(memory, 0);
        const std::vector<Terms> inputs{{builder.load(memory, 1), q}, {builder.load(memory, 2), q}};
        const std::vector<Terms> copies = copy_side_by_side(builder, fragment.kernel(), inputs);
        builder.store(memory, 0, copies[0][root] / copies[1][root]);
        const Kernel made = optimize(builder.kernel(), Expansion::MissingFunctions);
        return std::array{std::ranges::count(made.code, Op::Loop, &Instruction::op),
                          std::ranges::count(made.code, Op::Sin, &Instruction::op)};
    };
    EXPECT_THAT(loops_and_sines("sum(i = 1 to 9, a*sin(i*q))"), ElementsAre(1, 1));
    EXPECT_THAT(loops_and_sines("sum(i = 1 to 9, sin(i*a))"), ElementsAre(1, 2));
    EXPECT_THAT(loops_and_sines("sum(i = 1 to a, sin(i*q))"), ElementsAre(2, 2));
}

TEST(Separation, SplitsAProductAndKeepsTangledVariablesTogether) {
    EXPECT_THAT(separated("q*sin(q*a)*cos(q*b)/c", 1).groups, UnorderedElementsAre(1, 2, 4));
    EXPECT_THAT(separated("(sin(a + b) - sin(a))*c", 1).groups, UnorderedElementsAre(3, 4));
}

TEST(Separation, SplitsASumOnlyWithinTheLimit) {
    const std::string formula = "a*sin(b) - cos(a)*b^2";
    EXPECT_THAT(separated(formula, 2).groups, UnorderedElementsAre(1, 2, 4));
    EXPECT_EQ(separated(formula, 2).products.size(), 2);
    EXPECT_THAT(separated(formula, 1).groups, UnorderedElementsAre(3, 4));
}

}  // namespace
}  // namespace concord::test
