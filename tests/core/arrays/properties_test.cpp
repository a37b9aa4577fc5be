// Seeded expressions against the naive implementation.
#include <numeric>

#include "core/arrays/evaluate.hpp"
#include "random_expression.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using arrays::Tuning;

/// So small that a few hundred elements take every path that millions would.
Tuning shrunk(Tuning tuning) {
    tuning.usual_steps = 3;
    tuning.least_steps = 4;
    tuning.most_steps = 24;
    tuning.wanted_tasks = 5;
    tuning.strip = 3 * tuning.lanes;
    tuning.tile_side =
        tuning.style == Tuning::Style::Scalar ? 0 : tuning.lanes * (tuning.style == Tuning::Style::Vector ? 2 : 1);
    tuning.batch = 700;
    tuning.slab = 150;
    if (tuning.style == Tuning::Style::Group) {
        tuning.tile_side = std::min(tuning.lanes, 32);
        tuning.piece_bytes = 2000;
    }
    return tuning;
}

testing::AssertionResult agrees(const RandomExpression& drawn, device::Device& device, const Tuning& tuning) {
    const auto failure = [&] {
        auto result = testing::AssertionFailure() << drawn.text;
        for (const auto& [name, input] : drawn.inputs)
            result << "\n"
                   << name << ": " << arrays::name_of(input.type) << arrays::describe(input.shape()) << ", strides "
                   << arrays::describe(input.layout.strides);
        return result << "\n";
    };
    const arrays::Array found = evaluate(arrays::read_expression(drawn.text, drawn.inputs), device, tuning).result;
    if (found.type != drawn.value.type || found.shape() != drawn.value.shape)
        return failure() << "gives " << arrays::name_of(found.type) << arrays::describe(found.shape());
    for (Index i = 0; i < found.layout.size(); ++i) {
        const Cell expected = drawn.value.cells[i];
        if (!is_real(found.type)) {
            if (found.at<Index>(i) == expected.whole) continue;
            return failure() << "element " << i << " is " << found.at<Index>(i) << ", not " << expected.whole;
        }
        const auto real = found.at<double>(i);
        if (real != expected.real && !(std::isnan(real) && std::isnan(expected.real)))
            return failure() << "element " << i << " is " << real << ", not " << expected.real;
    }
    return testing::AssertionSuccess();
}

class ArrayProperties : public OnDevices {
protected:
    static Type whole() { return arrays::integer_as_wide_as(real()); }

    /// Odd seeds are cut as the device would cut them, and even ones finely. A driver builds slowly, so it gets a
    /// third.
    static void check(unsigned seeds, Type type, const std::function<void(RandomExpression&)>& grow) {
        const Tuning own = Tuning::of(device());
        for (unsigned seed = 0; seed < (device().info().is_external ? seeds / 3 : seeds); ++seed) {
            RandomExpression drawn(seed, type, seed % 2 == 0 ? 1500 : 12'000, false);
            drawn.change_view();
            grow(drawn);
            ASSERT_TRUE(agrees(drawn, device(), seed % 2 == 0 ? shrunk(own) : own)) << "seed " << seed;
        }
    }
};
INSTANTIATE_TEST_SUITE_P(, ArrayProperties, all_targets(), target_name);

TEST_P(ArrayProperties, SlicesAndTransposesMoveTheRightElements) {
    check(200, real(), [](RandomExpression& drawn) { drawn.change_view(); });
}

TEST_P(ArrayProperties, AListTakesItsIndicesOnAnyAxis) {
    check(30, whole(), [](RandomExpression& drawn) {
        drawn.take_list();
        drawn.change_view();
    });
}

TEST_P(ArrayProperties, RunningSumsHoldInBothMeaningsAndUnderAnyView) {
    check(60, real(), [](RandomExpression& drawn) {
        drawn.scan('+', false);
        drawn.change_view();
    });
}

TEST_P(ArrayProperties, ExclusiveScansStartFromTheIdentity) {
    check(30, precision() == device::Precision::Single ? real() : whole(),
          [](RandomExpression& drawn) { drawn.scan(precision() == device::Precision::Single ? '>' : '<', true); });
}

TEST_P(ArrayProperties, RunningProductsWrapOrKeepTheirOrder) {
    check(30, precision() == device::Precision::Single ? whole() : real(),
          [](RandomExpression& drawn) { drawn.scan('*', false); });
}

TEST_P(ArrayProperties, ReductionsCoverAnyAxes) {
    check(40, real(), [](RandomExpression& drawn) { drawn.reduce('+', false); });
}

/// Each has kernels of its own, which a driver is slow to build.
TEST_P(ArrayProperties, WholeExpressionsAgree) {
    const device::DeviceInfo info = device().info();
    for (unsigned seed = 0; seed < (info.is_external ? 3U : 40U); ++seed) {
        RandomExpression drawn(seed, seed % 2 == 0 && info.has_double ? whole() : real(), 1000, true);
        for (int turn = 0; turn < 4; ++turn) drawn.do_anything(!info.has_double);
        ASSERT_TRUE(agrees(drawn, device(), shrunk(Tuning::of(device())))) << "seed " << seed;
    }
}

/// The interpreter checks every position, and that all lanes meet at each barrier.
TEST(ArrayKernels, AgreeInEveryStyleAndWidthWithOrWithoutDoublePrecision) {
    const char* asked = std::getenv("CONCORD_TEST_SEEDS");
    for (unsigned seed = 0; seed < (asked == nullptr ? 2000 : std::stoul(asked)); ++seed) {
        RandomExpression drawn(seed, std::array{Type::Float32, Type::Float64, Type::Int32, Type::Int64}.at(seed % 4),
                               800, true);
        Tuning tuning{static_cast<Tuning::Style>(seed % 3), 1, seed % 8 != 0};
        if (tuning.style != Tuning::Style::Scalar) tuning.lanes = 2 << drawn.pick(0, 4);
        if (tuning.style == Tuning::Style::Group) {
            tuning.lane_elements = 1 << drawn.pick(0, 3);
            tuning.subgroup = std::min(tuning.lanes, 1 << drawn.pick(1, 5));
            tuning.has_shuffles = drawn.pick(0, 1) == 1;
        }
        for (Index turns = drawn.pick(1, 6); turns > 0; --turns) drawn.do_anything(!tuning.has_double);
        ASSERT_TRUE(agrees(drawn, shared_device("reference"), shrunk(tuning))) << "seed " << seed;
    }
}

TEST(ArrayKernels, ForAWorkGroupAgreeOnOpenClToo) {
    Tuning tuning = shrunk({Tuning::Style::Group, 8, true});
    std::tie(tuning.lane_elements, tuning.subgroup) = std::pair{2, 4};
    for (unsigned seed = 0; seed < 16; ++seed) {
        RandomExpression drawn(seed, Type::Int32, 3000, false);
        drawn.change_view();
        if (seed % 2 == 0) drawn.scan('+', false);
        ASSERT_TRUE(agrees(drawn, shared_device("opencl"), tuning)) << "seed " << seed;
    }
}

TEST(Slices, EveryStartStopAndStepOfAShortAxisIsPythons) {
    std::vector<std::optional<Index>> bounds{std::nullopt};
    for (Index bound = -7; bound <= 7; ++bound) bounds.emplace_back(bound);
    const auto word = [](std::optional<Index> given) { return given ? std::to_string(*given) : ""; };
    for (const Index length : {0, 1, 2, 5}) {
        std::vector<Index> positions(length);
        std::iota(positions.begin(), positions.end(), 0);
        const arrays::NamedArrays inputs{{"a", arrays::Array::of(positions, {length})}};
        for (const auto& start : bounds) {
            for (const auto& stop : bounds) {
                for (const Index step : {1, 2, 3, 6, -1, -2, -3, -6}) {
                    const std::string text = fmt::format("a[{}:{}:{}]", word(start), word(stop), step);
                    ASSERT_EQ(arrays::read_expression(text, inputs).leaves[0].view.to_vector<Index>(),
                              RandomExpression::slice_indices(length, start, stop, step))
                        << text << " of " << length;
                }
            }
        }
    }
}

}  // namespace
}  // namespace concord::test
