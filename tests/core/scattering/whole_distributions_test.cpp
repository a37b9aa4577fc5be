// Whole distributions and checked orientation averages, against plain integration of their definitions.
#include <fmt/core.h>

#include <boost/math/quadrature/gauss.hpp>
#include <numbers>

#include "core/study/task/target.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using Function = std::function<double(double)>;

double summed(const Function& function, double from, double to, int pieces = 400) {
    const double width = (to - from) / pieces;
    double total = 0;
    for (int i = 0; i < pieces; ++i)
        total +=
            boost::math::quadrature::gauss<double, 30>::integrate(function, from + i * width, from + (i + 1) * width);
    return total;
}

/// Of spheres with the default contrast of 5, whose radii have this density up to `reach`.
double mean_sphere(double q, const Function& density, double from, double reach) {
    const auto volume = [](double r) { return 4 * std::numbers::pi / 3 * r * r * r; };
    const auto square = [&](double r) { return std::pow(3 * volume(r) * std::sph_bessel(1, q * r) / (q * r), 2); };
    return 25e-4 * summed([&](double r) { return density(r) * square(r); }, from, reach) /
           summed([&](double r) { return density(r) * volume(r); }, from, reach);
}

class WholeDistributions : public OnDevices {
protected:
    /// `keys` follow the dataset's table.
    study::Results curve_of(const std::string& keys) const {
        const study::ScatteringStudy loaded = load_curves(folder.write(
            "s.toml", "format = 1\nkind = 'scattering'\n[datasets.a]\nparameters.background = 0\n" + keys));
        return study::run_study(loaded, {device(), precision()});
    }

    Scratch folder;
};
INSTANTIATE_TEST_SUITE_P(, WholeDistributions, all_targets(), target_name);

TEST_P(WholeDistributions, EveryShapeConvergesWhateverItsPoints) {
    struct Case {
        const char* shape;
        Function density;
        double from;
        double to;
    };
    const std::vector<Case> cases{
        {"gaussian", [](double r) { return std::exp(-std::pow((r - 200) / 80, 2) / 2); }, 0, 1000},
        {"lognormal", [](double r) { return std::exp(-std::pow(std::log(r / 200) / 0.4, 2) / 2) / r; }, 0, 6000},
        {"schulz", [](double r) { return std::pow(r, 5.25) * std::exp(-6.25 * r / 200); }, 0, 2000},
        {"uniform", [](double) { return 1.0; }, 120, 280},
        {"rectangle", [](double) { return 1.0; }, 200 - 80 * std::numbers::sqrt3, 200 + 80 * std::numbers::sqrt3},
        {"boltzmann", [](double r) { return std::exp(-std::abs(r - 200) / 80); }, 0, 4000}};
    for (const auto& [shape, density, from, to] : cases) {
        const study::Results found = curve_of(fmt::format(
            "model = 'sphere'\ndispersity = 'converged'\nq = [0.001, 0.02, 0.11, 0.3]\nparameters.radius = 200\n"
            "parameters.radius_pd = 0.4\nparameters.radius_pd_n = 1\nparameters.radius_pd_type = '{}'",
            shape));
        for (const auto& [i, q] : {std::pair{0, 0.001}, {1, 0.02}, {2, 0.11}, {3, 0.3}})
            EXPECT_NEAR(found.datasets[0].intensity[i] / mean_sphere(q, density, from, to), 1, 1e-4) << shape << q;
        EXPECT_THAT(found.warnings, testing::IsEmpty()) << shape;
    }
}

TEST_P(WholeDistributions, AGridThatIsOffNamesItsParameter) {
    const std::string keys =
        "model = 'core_shell_sphere'\nq = { from = 0.001, to = 0.4, points = 300, spacing = 'log' }\n"
        "parameters.sld_core = 2\nparameters.thickness_pd = 0.02\nparameters.radius_pd = 0.1\n";
    EXPECT_THAT(curve_of(keys).warnings, testing::IsEmpty());
    EXPECT_THAT(curve_of(keys + "parameters.radius = 500").warnings,
                testing::ElementsAre(testing::HasSubstr("the grid of radius leaves")));
}

TEST_P(WholeDistributions, AnUnderstatedDiameterIsRaised) {
    const double length = 4000;
    for (const char* diameter : {"2*radius", "0", "length/2"}) {
        folder.write("rod.model", fmt::format(R"(format 1
title "A rod"
category "shape:cylinder"
description "Its diameter is too small."
symmetry axial
parameter radius = 20, unit "Ang", min 0, role size, about "Radius"
parameter length = 4000, unit "Ang", min 0, role size, about "Length"
parameter theta = 60, unit "degrees", min -180, max 180, role orientation, about "From the beam"
parameter phi = 60, unit "degrees", min -360, max 360, role orientation, about "About the beam"
volume = cylinder_volume(radius, length)
diameter = {}
amplitude = cylinder_amplitude(qab, qc, radius, length)
)",
                                              diameter));
        const study::Results found = curve_of("model = 'rod.model'\nq = [0.005, 0.1]");
        for (const auto& [i, q] : {std::pair{0, 0.005}, {1, 0.1}}) {
            const double mean = summed(
                [&, q = q](double cosine) {
                    const double across = 20 * q * std::sqrt(1 - cosine * cosine);
                    const double along = q * cosine * length / 2;
                    return std::pow(2 * std::cyl_bessel_j(1, across) / across * std::sin(along) / along, 2);
                },
                0, 1);
            EXPECT_NEAR(found.datasets[0].intensity[i] / (1e-4 * 400 * std::numbers::pi * length * mean), 1,
                        by_precision(1e-3, 1e-6))
                << diameter;
        }
    }
}

}  // namespace
}  // namespace concord::test
