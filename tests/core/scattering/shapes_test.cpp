// Where sasmodels is too coarse to be the reference, a model is held to another that is the same body by a different
// formula.
#include <numbers>

#include "curves.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

void expect_same_curve(const std::string& model, Values values, const std::string& other, Values other_values,
                       double tolerance = 1e-6) {
    const scattering::Points points{{1e-4, 0.004, 0.03, 0.11, 0.27, 0.6}};
    for (Values* given : {&values, &other_values}) given->insert({{"background", 0}, {"sld", 3}, {"sld_solvent", 1}});
    const scattering::Column found = curve_of(model, values, points).columns[0];
    const scattering::Column expected = curve_of(other, other_values, points).columns[0];
    for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_NEAR(found[i] / expected[i], 1, tolerance) << model << " against " << other << " at " << points.q[i];
}

TEST(Shapes, ASuperballIsASphereOrAnOctahedron) {
    expect_same_curve("superball", {{"length_a", 70}, {"exponent_p", 1}}, "sphere", {{"radius", 35}});
    expect_same_curve("superball", {{"length_a", 50}, {"exponent_p", 0.5}}, "truncated_octahedron", {{"radius_a", 25}});
}

TEST(Shapes, ATetrahedronCutToTheMiddleOfItsEdgesIsAnOctahedron) {
    expect_same_curve("truncated_tetrahedron", {{"radius", 200}, {"truncation", 0.5}}, "truncated_octahedron",
                      {{"radius_a", 200 / std::numbers::sqrt3}});
}

TEST(Shapes, ASquarePrismIsABlock) {
    expect_same_curve("prism", {{"n_sides", 4}, {"radius_average", 150 * std::numbers::inv_sqrtpi}, {"length", 700}},
                      "parallelepiped", {{"length_a", 150}, {"length_b", 150}, {"length_c", 700}});
}

TEST(Shapes, AFlatPringleIsACylinderWhileItsFourTermsSuffice) {
    // With no curvature only the first term is left, at any q.
    expect_same_curve("pringle", {{"alpha", 0}, {"beta", 0}}, "cylinder", {{"radius", 60}, {"length", 10}});
}

TEST(Shapes, TwoHalfSpheresAreASphere) {
    expect_same_curve("capped_cylinder", {{"radius", 300}, {"radius_cap", 300}, {"length", 0}}, "sphere",
                      {{"radius", 300}});
}

TEST(Shapes, ImpossibleBarbellsInADistributionAreSkipped) {
    // Of the radii 30, 40 and 50 the last is wider than the bell. The other two weigh the same.
    const scattering::Points points{{0.01, 0.08}};
    const Values spread{{"background", 0},   {"radius_bell", 45}, {"radius", 40},
                        {"radius_pd", 0.25}, {"radius_pd_n", 3},  {"radius_pd_type", 3}};
    const scattering::Curve thin =
        curve_of("barbell", {{"background", 0}, {"radius_bell", 45}, {"radius", 30}}, points);
    const scattering::Curve thick =
        curve_of("barbell", {{"background", 0}, {"radius_bell", 45}, {"radius", 40}}, points);
    const scattering::Column found = curve_of("barbell", spread, points).columns[0];
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double expected =
            (thin.columns[0][i] * thin.volume + thick.columns[0][i] * thick.volume) / (thin.volume + thick.volume);
        EXPECT_NEAR(found[i] / expected, 1, 1e-7);
    }
}

TEST(Shapes, ANecklaceWithoutPearlsIsARod) {
    // 2 Si(x)/x - sinc²(x/2), with Si(5) and Si(40) from mpmath.
    const scattering::Column rod =
        curve_of("pearl_necklace", {{"background", 0}, {"sld", 6.3}, {"num_pearls", 2}, {"edge_sep", 100}},
                 {{0, 0.05, 0.4}})
            .columns[0];
    EXPECT_NEAR(rod[1] / rod[0], 2 * 1.5499312449446741 / 5 - std::pow(std::sin(2.5) / 2.5, 2), 1e-13);
    EXPECT_NEAR(rod[2] / rod[0], 2 * 1.5869851193547845 / 40 - std::pow(std::sin(20) / 20, 2), 1e-13);
}

TEST(Shapes, IntegralsThatWouldNeverEndAreRefused) {
    const auto compute = [] { curve_of("superball", {{"length_a", 20000}}, {{0.5}}); };
    EXPECT_THAT(compute, testing::ThrowsMessage<ComputeError>(testing::HasSubstr("too many to finish")));
}

TEST(Shapes, OnlyTheLoopsThatAMeasurementRunsCountAgainstTheLimit) {
    const Scratch folder;
    const std::string model = folder.write("endless.model", R"(format 1
symmetry detector
weight1 = sum(k = 1 to 4, k)
weight2 = 7
endless = sum(a = 1 to 9000, sum(b = 1 to 9000, sum(c = 1 to 9000, sin(q*a + b*c))))
intensity = sum(k = 1 to 2, weight[k])*qx
average intensity = endless)");
    EXPECT_DOUBLE_EQ(curve_of(model, {{"background", 0}}, points_2d({0.5}, {0.1})).columns[0][0], 8.5);
    EXPECT_THAT([&] { curve_of(model, {}, {{0.5}}); },
                testing::ThrowsMessage<ComputeError>(testing::HasSubstr("too many to finish")));
}

TEST(Shapes, ANearlyPerfectLatticeGivesACurveAndAWarning) {
    const scattering::Curve curve = curve_of("fcc_paracrystal", {{"d_factor", 0.005}}, {{0.1}});
    EXPECT_GT(curve.columns[0][0], 0);
    EXPECT_THAT(curve.warnings, testing::Contains(testing::HasSubstr("a limit on work")));
}

TEST(Liquids, ScreenedChargesLeaveHardSpheres) {
    const scattering::Points points{{0, 0.02, 0.1}};
    const scattering::Column hard =
        curve_of("hardsphere", {{"radius_effective", 29}, {"volfraction", 0.3}}, points).columns[0];
    const scattering::Column charged =
        curve_of("hayter_msa",
                 {{"radius_effective", 29}, {"volfraction", 0.3}, {"charge", 0.1}, {"concentration_salt", 16}}, points)
            .columns[0];
    for (std::size_t i = 0; i < hard.size(); ++i) EXPECT_NEAR(charged[i] / hard[i], 1, 1e-6);
}

TEST(Liquids, TwoYukawaIsTheSolutionThatIteratingTheClosureFinds) {
    // From Picard iteration of the Ornstein-Zernike equation, on 32,767 steps of 1/400.5 diameters. sasmodels picks
    // another root here, and gives 0.332 for the first.
    const scattering::Column found = curve_of("two_yukawa",
                                              {{"radius_effective", 55.36},
                                               {"volfraction", 0.08277},
                                               {"k1", 7.144},
                                               {"k2", -1.739},
                                               {"z1", 11.01},
                                               {"z2", 2.385}},
                                              {{0.001, 0.01, 0.03}})
                                         .columns[0];
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-4), {0.63496, 0.50424, 0.70033}));
}

}  // namespace
}  // namespace concord::test
