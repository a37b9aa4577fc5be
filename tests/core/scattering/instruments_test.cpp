// Slit and 2-D resolution, and SESANS, against closed forms.
#include <numbers>

#include "curves.hpp"

namespace concord::test {
namespace {

TEST(Slit, ALengthSmearsALorentzianToAnArcTangent) {
    constexpr double size = 3000;
    constexpr double length = 0.117;
    const scattering::Points points{
        .q = {1e-5, 0.002, 0.4}, .slit_length = {length, length, length}, .slit_width = {0, 0, 0}};
    const scattering::Column found = curve_of("lorentz", {{"background", 0}, {"cor_length", size}}, points).columns[0];
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double root = std::hypot(1, points.q[i] * size);
        EXPECT_NEAR(found[i] / (std::atan(length * size / root) / (length * size * root)), 1, 1e-5);
    }
}

TEST(Slit, LengthAndWidthSmearAGaussianApart) {
    // rg² = 3 · 40², so I = exp(-(40q)²). The first point's width reaches past q = 0.
    const scattering::Points points{.q = {0.004, 0.05}, .slit_length = {0.03, 0.03}, .slit_width = {0.01, 0.01}};
    const scattering::Column found =
        curve_of("guinier", {{"background", 0}, {"rg", 40 * std::numbers::sqrt3}}, points).columns[0];
    const auto mean = [](double from, double to) {
        return (std::erf(40 * to) - std::erf(40 * from)) / (80 * std::numbers::inv_sqrtpi * (to - from));
    };
    for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_NEAR(found[i] / (mean(0, 0.03) * mean(points.q[i] - 0.01, points.q[i] + 0.01)), 1, 1e-5);
}

TEST(PixelResolution, IsAGaussianCutAtThreeWidths) {
    // For I = (1 + qx)(1 + qy) the mean gains only the covariance of qx and qy, which at 45° is half the difference of
    // the two variances. The cut leaves this part of each.
    const double kept = 1 - 4.5 / std::expm1(4.5);
    scattering::Points points = points_2d({0.5}, {0.5});
    points.dq = {0.2};
    points.dq_across = {0.1};
    EXPECT_NEAR(curve_of("line", {{"background", 0}}, points).columns[0][0], 2.25 + kept * (0.04 - 0.01) / 2, 1e-6);
    points.widths_follow_axes = true;
    EXPECT_NEAR(curve_of("line", {{"background", 0}}, points).columns[0][0], 2.25, 1e-6);
}

scattering::Points spin_echo(const std::vector<double>& z) {
    scattering::Points points{.z = z};
    for (const double length : z) points.add(1 / std::max(length, 1.0));
    return points;
}

TEST(Sesans, AGaussianTransformsToAGaussianWithoutTheBackground) {
    constexpr double size = 2000;
    const scattering::Points points = spin_echo({0, 30, 2500, 40'000});
    const scattering::Column found =
        curve_of("guinier", {{"background", 5}, {"rg", size * std::numbers::sqrt3}}, points).columns[0];
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double expected = std::expm1(-std::pow(points.z[i] / size, 2) / 4) / (4 * std::numbers::pi * size * size);
        EXPECT_NEAR(found[i], expected, 1e-4 * std::abs(expected) + 1e-20);
    }
}

TEST(Sesans, PastASpheresDiameterOnlyItsTotalScatteringIsLeft) {
    // 1e-4 Δρ² times the mean chord, 3R/2.
    const scattering::Column found = curve_of("sphere", {{"radius", 10'000}}, spin_echo({20'500, 90'000})).columns[0];
    for (const double value : found) EXPECT_NEAR(value / (-1e-4 * 25 * 15'000), 1, 1e-3);
}

}  // namespace
}  // namespace concord::test
