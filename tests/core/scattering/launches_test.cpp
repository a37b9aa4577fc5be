// How sums are cut into tasks, and that the cut costs no accuracy.
#include <numbers>
#include <random>
#include <set>

#include "curves.hpp"

namespace concord::test {
namespace {

using namespace scattering;

constexpr std::size_t large_card = 132 * 2048 / 32;

std::vector<Axes> tasks_of(TaskQueue& queue, const Axes& axes) {
    std::vector<Axes> all;
    const std::size_t size = task_size(axes.size() - direction_axes);
    queue.begin(queue.steps(axes), 1, [&](const std::vector<int>& tasks) {
        for (std::size_t t = 0; t < tasks.size(); t += size) all.push_back(axes_of(std::span(tasks).subspan(t, size)));
    });
    queue.add(0, axes);
    queue.finish();
    return all;
}

TEST(Tasks, CoverEveryStepOnce) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 60; ++trial) {
        Axes axes(4);
        for (Span& axis : axes) axis = {static_cast<int>(random() % 50), static_cast<int>(1 + random() % 16)};
        TaskQueue queue(trial % 2 == 0 ? std::vector<kernel::VariableSet>{3} : std::vector<kernel::VariableSet>{1, 2},
                        trial % 3 == 0 ? 1 : large_card, 32);
        std::multiset<std::array<int, 4>> steps;
        for (const Axes& task : tasks_of(queue, axes)) {
            for (int n = 0; n < task[0].count * task[1].count * task[2].count * task[3].count; ++n) {
                std::array<int, 4> step{};
                for (int a = 0, rest = n; a < 4; rest /= task[a++].count)
                    step[a] = task[a].begin + rest % task[a].count;
                for (int a = 0; a < 4; ++a)
                    ASSERT_TRUE(step[a] >= axes[a].begin && step[a] < axes[a].begin + axes[a].count);
                ASSERT_FALSE(steps.contains(step));
                steps.insert(step);
            }
        }
        ASSERT_EQ(steps.size(), axes[0].count * axes[1].count * axes[2].count * axes[3].count);
    }
}

TEST(Tasks, StayShortWhicheverDistributionIsLong) {
    for (const std::size_t resident_blocks : {std::size_t{1}, large_card}) {
        TaskQueue queue({7}, resident_blocks, 32);
        for (const Axes& task : tasks_of(queue, {{}, {}, {0, 2}, {2, 500}, {502, 10'000}}))
            ASSERT_LE(queue.steps(task), resident_blocks == 1 ? 4096 : 512);
    }
}

TEST(ShareSamples, StaySmallAndEvenAndKeepTheSuspects) {
    TaskSampler sample(20);
    int seen = 0;
    for (const int tasks : {7, 300, 1, 92}) {
        std::vector<double> results(tasks);
        if (tasks == 92) results[5] = NAN;
        sample.offer(tasks, first_not_finite(results, tasks),
                     [&](std::size_t task) { return TaskSample{static_cast<double>(seen + task)}; });
        seen += tasks;
    }
    ASSERT_EQ(sample.spread().size(), 13);
    for (int i = 0; i < 13; ++i) EXPECT_EQ(sample.spread()[i].rule_q, 32 * i);
    ASSERT_EQ(sample.suspects().size(), 2);
    EXPECT_EQ(sample.suspects()[0].rule_q, 306);
    EXPECT_EQ(sample.suspects()[1].rule_q, 313);
}

class Sums : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, Sums, all_targets(), target_name);

TEST_P(Sums, OfAMillionTermsKeepTheirAccuracy) {
    const int n = device().shape().block_size(precision()) == 1 ? 200 : 1000;  // the interpreter is slow
    const Values values{
        {"radius", 60},        {"thickness", 10},     {"sld_core", 1},
        {"sld_shell", 1},      {"sld_solvent", 0},    {"background", 0},
        {"radius_pd", 0.5},    {"radius_pd_n", n},    {"radius_pd_type", static_cast<int>(Shape::Uniform)},
        {"thickness_pd", 0.5}, {"thickness_pd_n", n}, {"thickness_pd_type", static_cast<int>(Shape::Uniform)}};
    // At q = 0 the amplitude is the volume.
    long double volumes = 0;
    long double squares = 0;
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) {
            const long double volume = 4 * std::numbers::pi / 3 * std::pow(35 + (60.0 * i + 10.0 * j) / (n - 1), 3);
            volumes += volume;
            squares += volume * volume;
        }
    }
    EXPECT_NEAR(
        curve_of("core_shell_sphere", values, {{0}}, device(), precision()).columns[0][0] / (1e-4 * squares / volumes),
        1, by_precision(3e-6, 1e-13));
}

TEST_P(Sums, StopIsHeardBetweenLaunches) {
    const CompositeModel composite = make_composite_model("core_shell_sphere");
    const Points points{std::vector<double>(3000, 0.1)};
    std::atomic<bool> stop = false;
    double done = 0;
    const Control control{&stop, [&](double part) {
                              done = part;
                              stop = true;
                          }};
    Calculator calculator(device(), precision(), composite, points);
    const Values values{{"radius_pd", 0.1}, {"radius_pd_n", 300}, {"thickness_pd", 0.1}, {"thickness_pd_n", 300}};
    EXPECT_THROW(calculator.evaluate(slot_values(composite, values), control), Stopped);
    EXPECT_LT(done, 0.1);
}

}  // namespace
}  // namespace concord::test
