// Orientation averages, resolution and interpolation against plain integration of their definitions.
#include <boost/math/quadrature/gauss.hpp>
#include <numbers>

#include "app/devices/all_devices.hpp"
#include "curves.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

double integrate(const std::function<double(double)>& function, double from, double to, int pieces) {
    const double width = (to - from) / pieces;
    double total = 0;
    for (int i = 0; i < pieces; ++i)
        total +=
            boost::math::quadrature::gauss<double, 30>::integrate(function, from + i * width, from + (i + 1) * width);
    return total;
}

double sinc(double x) {
    return std::sin(x) / x;
}

/// With the default contrast of 5 and no background.
double sphere(double q, double radius) {
    const double x = q * radius;
    const double form = x < 1e-2 ? 1 - x * x / 10 + x * x * x * x / 280 : 3 * (sinc(x) - std::cos(x)) / (x * x);
    return 1e-4 * 25 * 4 / 3 * pi * std::pow(radius, 3) * form * form;
}

/// The definition, in ln q so that it also resolves a power law near 0.
double smeared(const std::function<double(double)>& curve, double q, double dq, double least_q) {
    double total = 0;
    double weight = 0;
    for (const double side : {1.0, -1.0}) {
        const double low = std::max(0.02 * least_q, side > 0 ? q - 2.5 * dq : 0);
        const double high = side > 0 ? q + 3 * dq : 2.5 * dq - q;
        if (high <= low) continue;
        const auto gaussian = [&](double u) { return std::exp(u - std::pow((side * std::exp(u) - q) / dq, 2) / 2); };
        total +=
            integrate([&](double u) { return gaussian(u) * curve(std::exp(u)); }, std::log(low), std::log(high), 3000);
        weight += integrate(gaussian, std::log(low), std::log(high), 100);
    }
    return total / weight;
}

class Integrals : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, Integrals, all_targets(), target_name);

TEST_P(Integrals, OrientationAveragesConvergeForMicronRodsAndDiscs) {
    const scattering::Points points{{1e-4, 0.003, 0.5, 0.07}};
    for (const auto& size : {std::pair{30.0, 20'000.0}, std::pair{9000.0, 25.0}, std::pair{400.0, 900.0}}) {
        const double radius = size.first;
        const double length = size.second;
        const auto curve = curve_of("cylinder", {{"radius", radius}, {"length", length}, {"background", 0}}, points,
                                    device(), precision());
        for (std::size_t i = 0; i < points.q.size(); ++i) {
            const auto squared = [&](double angle) {
                const double across = points.q[i] * radius * std::sin(angle);
                return std::pow(2 * j1(across) / across * sinc(points.q[i] * length * std::cos(angle) / 2), 2) *
                       std::sin(angle);
            };
            const double expected = 1e-4 * 9 * pi * radius * radius * length * integrate(squared, 0, pi / 2, 1500);
            EXPECT_NEAR(curve.columns[0][i] / expected, 1, by_precision(3e-4, 1e-9))
                << radius << " by " << length << " at " << points.q[i];
        }
    }
}

TEST_P(Integrals, PinholeResolutionConvergesOnSparsePointsOverSharpFringes) {
    // One point is not smeared, and one reaches below q = 0.
    const scattering::Points points{.q = {0.002, 0.004, 0.0225, 0.1, 0.3}, .dq = {0.0015, 0, 1e-5, 0.005, 0.04}};
    for (const double radius : {200.0, 5000.0}) {
        const auto curve = curve_of("sphere", {{"radius", radius}, {"background", 0}}, points, device(), precision());
        for (std::size_t i = 0; i < points.q.size(); ++i) {
            const auto exact = [&](double q) { return sphere(q, radius); };
            const double expected =
                points.dq[i] == 0 ? exact(points.q[i]) : smeared(exact, points.q[i], points.dq[i], points.q[0]);
            EXPECT_NEAR(curve.columns[0][i] / expected, 1, by_precision(1e-3, 1e-6)) << radius << " at " << points.q[i];
        }
        EXPECT_TRUE(curve.warnings.empty());
    }
}

TEST(Pinhole, LeavesOutTheSingularityOfAPowerLaw) {
    const auto curve = curve_of("power_law", {{"background", 0}}, {.q = {0.01}, .dq = {0.006}});
    EXPECT_NEAR(curve.columns[0][0] / smeared([](double q) { return std::pow(q, -4); }, 0.01, 0.006, 0.01), 1, 1e-6);
}

TEST(Orientation, ABrickConvergesInBothAngles) {
    const double q = 0.3;
    const auto over_azimuth = [&](double polar) {
        const auto squared = [&](double azimuth) {
            return std::pow(sinc(q * 15 * std::sin(polar) * std::cos(azimuth)) *
                                sinc(q * 300 * std::sin(polar) * std::sin(azimuth)),
                            2);
        };
        return std::pow(sinc(q * 600 * std::cos(polar)), 2) * std::sin(polar) * integrate(squared, 0, pi / 2, 20) * 2 /
               pi;
    };
    const auto curve =
        curve_of("parallelepiped", {{"length_a", 30}, {"length_b", 600}, {"length_c", 1200}, {"background", 0}}, {{q}});
    EXPECT_NEAR(curve.columns[0][0] / (1e-4 * 9 * 30 * 600 * 1200 * integrate(over_azimuth, 0, pi / 2, 40)), 1, 1e-9);
}

TEST(Orientation, AShapeWithoutSymmetryGivesDebyesFormula) {
    const Scratch folder;
    const auto file = folder.write("pair.model",
                                   "format 1\nsymmetry none\nparameter theta = 0, role orientation\n"
                                   "parameter phi = 0, role orientation\nparameter psi = 0, role orientation\ndiameter "
                                   "= 130\nintensity = 1 + cos(30*qa - 40*qb + 120*qc)");
    EXPECT_NEAR(curve_of(file.string(), {{"background", 0}}, {{0.2}}).columns[0][0], 1 + sinc(0.2 * 130), 1e-10);
}

TEST(Limits, WorkThatCannotConvergeCarriesAWarning) {
    EXPECT_THAT(curve_of("cylinder", {{"length", 1e8}}, {{0.5}}).warnings,
                testing::ElementsAre(HasSubstr("orientation average")));
    EXPECT_THAT(curve_of("sphere", {{"radius", 1e7}, {"background", 0}}, {.q = {0.5}, .dq = {0.05}}).warnings,
                testing::ElementsAre(HasSubstr("resolution")));
}

TEST(Interpolation, KeepsItsAccuracyInDeepMinima) {
    scattering::Points points;
    for (int i = 0; i < 30'000; ++i) points.q.push_back((i * 7919 % 30'000) * 1e-5);
    const Values values = {
        {"radius", 150}, {"radius_pd", 1e-4}, {"radius_pd_n", 5}, {"radius_pd_type", 3}, {"background", 0}};
    const auto curve = curve_of("sphere", values, points);
    for (std::size_t i = 0; i < points.q.size(); ++i) {
        double total = 0;
        double volume = 0;
        for (int k = -2; k <= 2; ++k) {
            const double radius = 150 * (1 + k * 0.5e-4);
            total += std::pow(radius, 3) * sphere(points.q[i], radius);
            volume += std::pow(radius, 3);
        }
        ASSERT_NEAR(curve.columns[0][i] / (total / volume), 1, 1e-8) << points.q[i];
    }
}

TEST(Tasks, ALongSumIsTheSameToTheBitOnAnyNumberOfThreads) {
    const Values values = {{"radius_pd", 0.1}, {"radius_pd_n", 90}, {"thickness_pd", 0.2}, {"thickness_pd_n", 90}};
    const scattering::Points points{{0, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4}};
    const auto on_threads = [&](int threads) {
        return curve_of("core_shell_cylinder", values, points, *app::all_devices().open("cpu", threads)).columns;
    };
    EXPECT_EQ(on_threads(1), on_threads(2));
}

TEST(Tasks, ADistributionCutIntoSeveralTasksKeepsEveryPoint) {
    // At q = 0 the intensity is ⟨V²⟩/⟨V⟩, and for even steps of length that is a closed form.
    constexpr double count = 9001;
    const auto curve = curve_of(
        "cylinder", {{"length_pd", 0.5}, {"length_pd_n", count}, {"length_pd_type", 3}, {"background", 0}}, {{0}});
    EXPECT_NEAR(curve.columns[0][0] / (1e-4 * 9 * pi * 400 * 400 * (1 + 0.25 * (count + 1) / (3 * (count - 1)))), 1,
                1e-12);
}

TEST(Tasks, StopEndsWorkPartWay) {
    const scattering::CompositeModel composite = scattering::make_composite_model("parallelepiped");
    const scattering::Points points{std::vector(200, 0.5)};
    std::atomic<bool> stop = false;
    double done = 0;
    const Control control{&stop, [&](double part) {
                              done = part;
                              stop = true;
                          }};
    scattering::Calculator calculator(shared_device("cpu"), device::Precision::Double, composite, points);
    EXPECT_THROW(calculator.evaluate(slot_values(composite, {{"length_b", 1e4}, {"length_c", 1e4}}), control), Stopped);
    EXPECT_LT(done, 0.5);
}

}  // namespace
}  // namespace concord::test
