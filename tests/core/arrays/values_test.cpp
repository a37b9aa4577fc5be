// Results that are known from the specification, from NumPy's rules, or from arithmetic on the host.
#include <cmath>
#include <numeric>
#include <random>

#include "app/devices/all_devices.hpp"
#include "core/arrays/evaluate.hpp"
#include "core/arrays/expression/expression.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using arrays::Array;
using arrays::Index;
using arrays::NamedArrays;
using arrays::Shape;
using arrays::Tuning;
using kernel::Type;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

Array counting(const Shape& shape) {
    std::vector<std::int32_t> numbers(arrays::size_of(shape));
    std::iota(numbers.begin(), numbers.end(), 0);
    return Array::of(numbers, shape);
}

template <typename Real>
std::vector<Real> noise(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Real> values(count);
    for (Real& value : values) value = static_cast<Real>(std::normal_distribution<double>()(random));
    return values;
}

Array on_cpu(const std::string& text, const NamedArrays& inputs) {
    return evaluate(arrays::read_expression(text, inputs), shared_device("cpu")).result;
}

class ArrayValues : public OnDevices {
protected:
    static Array computed(const std::string& text, const NamedArrays& inputs) {
        return evaluate(arrays::read_expression(text, inputs), device()).result;
    }
    static Array reals(const std::vector<double>& values) {
        const Shape shape{std::ssize(values)};
        return real() == Type::Float64 ? Array::of(values, shape)
                                       : Array::of(std::vector<float>(values.begin(), values.end()), shape);
    }
    /// For float32 work. In place of double precision, the test's second turn has the device do without it.
    static std::vector<double> in_float32(const std::string& text, const Array& input) {
        Tuning tuning = Tuning::of(device());
        tuning.has_double = precision() == device::Precision::Double;
        return evaluate(arrays::read_expression(text, {{"a", input}}), device(), tuning).result.to_vector<double>();
    }
};
INSTANTIATE_TEST_SUITE_P(, ArrayValues, all_targets(), target_name);

TEST_P(ArrayValues, AFloat32SumDoesNotDrift) {
    constexpr Index count = 150'001;  // a plain running sum is off by 0.1% at the end
    const Array tenths = Array::of(std::vector(count, 0.1F), {count});
    const std::vector<double> running = in_float32("cumsum(a)", tenths);
    for (Index i = 0; i < count; ++i) ASSERT_FLOAT_EQ(running[i], 0.1F * static_cast<double>(i + 1)) << i;
    EXPECT_FLOAT_EQ(in_float32("sum(a)", tenths)[0], 0.1F * static_cast<double>(count));
    EXPECT_FLOAT_EQ(in_float32("mean(a)", tenths)[0], 0.1F);
}

TEST_P(ArrayValues, AFloat32SummedAreaTableIsRightWhereItsSumsCancel) {
    constexpr Index side = 100;
    const std::vector<float> image = noise<float>(side * side, 1);
    const std::vector<double> found =
        in_float32("cumsum(a, axes=(1, 0), mode='sequential')", Array::of(image, {side, side}));
    std::vector<double> above(side);
    for (Index row = 0; row < side; ++row) {
        double before = 0;
        for (Index column = 0; column < side; ++column) {
            above[column] += before += image[row * side + column];
            ASSERT_FLOAT_EQ(found[row * side + column], above[column]) << row << ", " << column;
        }
    }
}

TEST_P(ArrayValues, AFloat32ProductDoesNotDrift) {
    constexpr Index count = 20'000;
    const std::vector<double> found = in_float32("cumprod(a)", Array::of(std::vector(count, 1.0001F), {count}));
    for (Index i = 0; i < count; ++i) ASSERT_FLOAT_EQ(found[i], std::pow(static_cast<double>(1.0001F), i + 1)) << i;
}

TEST_P(ArrayValues, AProductThatReachesZeroStaysThere) {
    std::vector<double> factors(20'000, 1e30);
    factors[0] = 0;
    EXPECT_THAT(computed("cumprod(a)", {{"a", reals(factors)}}).to_vector<double>(), testing::Each(0));
}

TEST_P(ArrayValues, NanAndInfinitySpread) {
    std::vector<double> values(100, 1);
    values[40] = INFINITY;
    values[70] = NAN;
    for (const std::string scan : {"cumsum", "cummax"}) {
        EXPECT_THAT(computed(scan + "(a)[::33]", {{"a", reals(values)}}).to_vector<double>(),
                    ElementsAre(1, scan == "cumsum" ? 34 : 1, INFINITY, IsNan()));
    }
    EXPECT_THAT(computed("min(a)", {{"a", reals(values)}}).to_vector<double>(), ElementsAre(IsNan()));
}

TEST_P(ArrayValues, EachOperationIsRoundedAsWritten) {
    const auto check = [](auto zero) {
        using Real = decltype(zero);
        const std::vector<Real> a = noise<Real>(999, 1);
        const std::vector<Real> b = noise<Real>(999, 2);
        const NamedArrays inputs{{"a", Array::of(a, {999})}, {"b", Array::of(b, {999})}};
        const std::vector<Real> found = computed("-(a * b - a) / 3", inputs).template to_vector<Real>();
        for (std::size_t i = 0; i < a.size(); ++i) {
            const volatile Real product = a[i] * b[i];
            ASSERT_EQ(found[i], -(product - a[i]) / 3) << i;
        }
    };
    real() == Type::Float32 ? check(0.0F) : check(0.0);
}

TEST(ArrayExpressions, AScanOverTwoAxesHasTwoMeanings) {
    const auto of_square = [](const std::string& arguments) {
        return on_cpu("cumsum(a + 1, " + arguments + ")", {{"a", counting({2, 2})}}).to_vector<int>();
    };
    EXPECT_THAT(of_square("axes=(0, 1), mode=\"flattened\""), ElementsAre(1, 3, 6, 10));
    EXPECT_THAT(of_square("axes=(1, 0), mode=\"flattened\""), ElementsAre(1, 6, 4, 10));
    EXPECT_THAT(of_square("mode=sequential"), ElementsAre(1, 3, 4, 10));
    EXPECT_THAT(of_square("[0, 1], 'sequential', True"), ElementsAre(0, 0, 0, 1));
}

TEST(ArrayExpressions, AListAndIntegersPlaceTheirAxisAsNumPyDoes) {
    const NamedArrays inputs{{"a", counting({3, 4, 5})}};
    for (const auto& [text, shape] :
         std::vector<std::pair<std::string, Shape>>{{"a[:, 1, [4, 0]]", {3, 2}},
                                                    {"a[1, :, [4, 0]]", {2, 4}},
                                                    {"a[:, 1, ..., [4, 0]]", {2, 3}},
                                                    {"a[:, [1, 1], None, 0]", {2, 3, 1}},
                                                    {"a[:, (3, 0)]", {3, 2, 5}},
                                                    {"a[(2, 0)]", {5}},
                                                    {"a[[]]", {0, 4, 5}},
                                                    {"a[()]", {3, 4, 5}},
                                                    {"a[None, 1, ..., None]", {1, 4, 5, 1}}}) {
        EXPECT_EQ(on_cpu(text, inputs).shape(), shape) << text;
    }
    EXPECT_THAT(on_cpu("a[1, :2, [4, 0, -2]]", inputs).to_vector<int>(), ElementsAre(24, 29, 20, 25, 23, 28));
}

TEST(ArrayExpressions, HugeBoundsAndStepsClamp) {
    const NamedArrays inputs{{"a", counting({4})}};
    EXPECT_THAT(on_cpu("a[-99999999999999999999999:99999999999999999999999]", inputs).to_vector<int>(),
                ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(on_cpu("a[::-9223372036854775808][::9223372036854775807]", inputs).to_vector<int>(), ElementsAre(3));
}

TEST(ArrayExpressions, TypesArePromotedAsInNumPy2) {
    const NamedArrays inputs{{"i", counting({2})},
                             {"l", Array::of(std::vector<Index>{1, 2}, {2})},
                             {"f", Array::of(std::vector{1.0F, 2.0F}, {2})}};
    for (const auto& [text, type] : std::vector<std::pair<std::string, Type>>{{"2 * i", Type::Int32},
                                                                              {"i * 2.0", Type::Float64},
                                                                              {"i / 2", Type::Float64},
                                                                              {"i * (4 / 2)", Type::Float64},
                                                                              {"i + l", Type::Int64},
                                                                              {"i + f", Type::Float64},
                                                                              {"f / 0.1", Type::Float32},
                                                                              {"f * l[0]", Type::Float64},
                                                                              {"sum(i)", Type::Int32},
                                                                              {"mean(i)", Type::Float64},
                                                                              {"mean(f)", Type::Float32},
                                                                              {"1 + 2", Type::Int64}}) {
        EXPECT_EQ(on_cpu(text, inputs).type, type) << text;
    }
    EXPECT_THAT(on_cpu("l + 9007199254740992", inputs).to_vector<Index>(),
                ElementsAre(9007199254740993, 9007199254740994));
    EXPECT_THAT(on_cpu("l + 9223372036854775806", inputs).to_vector<Index>(), ElementsAre(INT64_MAX, INT64_MIN));
}

TEST(ArrayExpressions, NumbersAloneAreWorkedOutAsInPython) {
    const NamedArrays inputs{{"a", counting({5})}};
    EXPECT_THAT(on_cpu("a[2 * 3 - 5:-(1 + 1)] * (0.5 - 2 * --1.5)", inputs).to_vector<double>(), ElementsAre(-2.5, -5));
    EXPECT_THAT(on_cpu("a[1] / 1 * (4294967296 * 4294967296)", inputs).to_vector<double>(), ElementsAre(0x1p64));
}

TEST(ArrayExpressions, EmptyAxesGiveZeroOrNan) {
    const NamedArrays inputs{{"a", counting({0, 2})}};
    EXPECT_THAT(on_cpu("sum(a, axes=0)", inputs).to_vector<int>(), ElementsAre(0, 0));
    EXPECT_THAT(on_cpu("mean(a)", inputs).to_vector<double>(), ElementsAre(IsNan()));
    EXPECT_EQ(on_cpu("max(cumsum(a, axes=0), axes=1)", inputs).shape(), Shape{0});
}

TEST(ArrayExpressions, ALongFormulaIsComputedInParts) {
    std::string text = "a";
    for (int term = 1; term < 150; ++term) text += " + a";
    EXPECT_THAT(on_cpu("(" + text + ")[[2, 0, 1]]", {{"a", counting({3})}}).to_vector<int>(), ElementsAre(300, 0, 150));
}

TEST(ArrayExpressions, ThreadsChangeNoBit) {
    const arrays::Formula formula =
        arrays::read_expression("cumsum(a) / sum(a)", {{"a", Array::of(noise<double>(1'000'003, 1), {1'000'003})}});
    EXPECT_EQ(evaluate(formula, *app::all_devices().open("cpu", 1)).result.to_vector<double>(),
              evaluate(formula, *app::all_devices().open("cpu", 2)).result.to_vector<double>());
}

TEST(ArrayExpressions, StopIsHeardBetweenLaunches) {
    std::atomic<bool> stop = false;
    double progress = 0;
    const Control control{&stop, [&](double done) {
                              progress = done;
                              stop = true;
                          }};
    const arrays::Formula vast = arrays::read_expression("sum(a * a[:, None])", {{"a", counting({200'000})}});
    EXPECT_THROW(evaluate(vast, shared_device("cpu"), control), Stopped);
    EXPECT_THAT(progress, testing::AllOf(testing::Gt(0), testing::Lt(0.5)));
}

TEST(ArrayExpressions, MistakesAreNamedWithTheirColumn) {
    const NamedArrays inputs{{"a", counting({3, 4})}, {"long", counting({20'000})}};
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"a[::0]", ":1:5: a slice's step cannot be zero"},
             {"a[0, -5]", ":1:6: index -5 is out of range for axis 1, whose length is 4"},
             {"a[[0, 3]]", ":1:7: index 3 is out of range"},
             {"a[0, 0, 0]", ":1:9: too many indices for an array of shape (3, 4)"},
             {"a[1.0]", "an index must be a whole number"},
             {"a[a]", "an index must be a whole number"},
             {"a[..., ...]", "only one '...'"},
             {"a[[0], [1]]", "only one list"},
             {"a[None, None, None, None, None, None, None]", "9 dimensions"},
             {"sum(a, axes=2)", ":1:13: axis 2 is out of range"},
             {"sum(a, axes=(1, -1))", ":1:17: axis 1 is repeated"},
             {"sum(a, axis=0)", "did you mean 'axes'?"},
             {"sum(a, 0, 1)", "as in axes=(0, 1)"},
             {"sum(a, 0, axes=1)", "'axes' is given twice"},
             {"sum()", "sum needs an array"},
             {"max(a[:0])", "no max along axis 0"},
             {"transpose(a, axes=(0,))", "all 2 axes"},
             {"cumsum(a)", "mode=\"sequential\""},
             {"cumsum(a, axes=0, mode='flat')", "unknown mode 'flat'"},
             {"cumsum(a, axes=0, exclusive=2)", "true or false"},
             {"cumsun(a)", "did you mean 'cumsum'?"},
             {"a + transpose(a)", ":1:3: shapes (3, 4) and (4, 3) do not broadcast"},
             {"a + 2147483648", "does not fit in int32"},
             {"a * (1 / 0)", "by zero"},
             {"long * long[:, None] * long[:, None, None]", "over the limit"},
             {"lung", "did you mean 'long'?"},
             {"[1, 2]", "expected an array"},
             {"a[1:", ":1:5: expected a value, found the end"},
             {"a ** 2", "expected one of + - * /"},
             {std::string(100'000, '(') + "a", "nested more than"},
             {std::string(100'000, '-') + "a", "nested more than"}}) {
        EXPECT_THAT(refusal([&, &expression = text] { arrays::read_expression(expression, inputs); }),
                    HasSubstr(message));
    }
}

}  // namespace
}  // namespace concord::test
