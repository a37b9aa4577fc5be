// Fits that plain least squares gets wrong: idle datasets, data without errors, widths at 0 and whole numbers.
#include <fmt/core.h>

#include <numbers>

#include "core/study/fit/fit.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// A sphere's volume times its form factor.
double ball(double q, double radius) {
    return 4 * std::numbers::pi * radius * radius * std::sph_bessel(1, q * radius) / q;
}

double ball_intensity(double q, double radius) {
    return 25e-4 * std::pow(ball(q, radius), 2) / ball(1e-9, radius);
}

class Descents : public testing::Test {
protected:
    void write_curve(const std::string& name, const std::function<double(double)>& intensity) const {
        std::string text = "q,I,dI\n";
        for (int k = 1; k <= 60; ++k)
            text += fmt::format("{},{},{}\n", 0.003 * k, intensity(0.003 * k), 0.03 * intensity(0.003 * k));
        folder.write(name, text);
    }

    study::Results fitted(const std::string& tables, study::FitMethod method = study::FitMethod::Lm) const {
        return study::fit_study(load_curves(folder.write("s.toml", "format = 1\nkind = 'scattering'\n" + tables)),
                                {shared_device("cpu")}, {method});
    }

    Scratch folder;
};

TEST_F(Descents, ADatasetThatFitsBadlyHidesNoProgress) {
    write_curve("a.csv", [](double q) { return ball_intensity(q, 44) + 0.001; });
    write_curve("b.csv", [](double) { return 1e-7; });
    const std::string both =
        "[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'\n"
        "parameters.radius = { value = 43.5, fit = true, min = 43, max = 45 }\n[datasets.b]\nmodel = 'sphere'\nfile = "
        "'b.csv'\n";
    for (const study::FitMethod method : {study::FitMethod::Lm, study::FitMethod::De}) {
        const study::Results idle = fitted(both, method);
        EXPECT_NEAR(idle.fit->parameters[0].value, 44, 1e-6);
        EXPECT_LT(idle.fit->datasets[0].chi2, 1e-6);
        EXPECT_GT(idle.fit->misfit.chi2, 1e20);
        EXPECT_THAT(idle.warnings, Contains(HasSubstr("no free parameter reaches dataset 'b'")));
    }
    EXPECT_NEAR(fitted(both + "parameters.background = { value = 0, fit = true }").fit->parameters[0].value, 44, 1e-6);
}

TEST_F(Descents, WithoutErrorsTheScatterSetsThem) {
    std::string text = "q,I\n";
    for (int k = 1; k <= 100; ++k) text += fmt::format("{},{}\n", 0.001 * k, k % 2 == 0 ? 5.01 : 4.99);
    folder.write("a.csv", text);
    const std::string flat =
        "[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'\n"
        "parameters = { scale = 0, background = { value = 1, fit = true } }";
    // The standard error of a mean.
    const double error = 0.01 / std::sqrt(99);
    const study::Results least = fitted(flat);
    EXPECT_NEAR(least.fit->parameters[0].error / error, 1, 1e-6);
    EXPECT_NEAR(least.fit->misfit.chi2, 0.01, 1e-8);
    EXPECT_NEAR(fitted(flat, study::FitMethod::Mcmc).fit->parameters[0].error / error, 1, 0.15);
}

TEST_F(Descents, AWidthMayEndAtZero) {
    // Less than no spread would be needed for minima as deep as these.
    write_curve("a.csv", [](double q) { return ball_intensity(q, 44) + 0.5; });
    for (const char* dispersity : {"grid", "converged"}) {
        const study::Results found =
            fitted(fmt::format("[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'\ndispersity = "
                               "'{}'\n[datasets.a.parameters]\nbackground = 0.55\n"
                               "radius = {{ value = 42, fit = true }}\nradius_pd = {{ value = 0.1, fit = true }}",
                               dispersity));
        EXPECT_EQ(found.fit->outcome, fit::Outcome::Converged);
        EXPECT_NEAR(found.fit->parameters[0].value, 44, 0.05);
        EXPECT_EQ(found.fit->parameters[1].value, 0);
        EXPECT_EQ(found.fit->parameters[1].doubt, study::Doubt::AtLimit);
        EXPECT_LT(found.fit->parameters[1].error, 0.02);
    }
}

TEST_F(Descents, AWholeDistributionsWidthIsFound) {
    write_curve("a.csv", [](double q) {
        double square = 0;
        double volume = 0;
        for (int k = -400; k <= 500; ++k) {
            const double weight = std::exp(-std::pow(k / 60.0, 2) / 2);
            square += weight * std::pow(ball(q, 60 * std::exp(0.3 * k / 60)), 2);
            volume += weight * ball(1e-9, 60 * std::exp(0.3 * k / 60));
        }
        return 25e-4 * square / volume + 0.001;
    });
    const study::Results found = fitted(
        "[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'\ndispersity = 'converged'\n[datasets.a.parameters]\n"
        "radius = { value = 50, fit = true }\nradius_pd = { value = 0.15, fit = true }\nradius_pd_type = 'lognormal'");
    EXPECT_NEAR(found.fit->parameters[0].value, 60, 1e-3);
    EXPECT_NEAR(found.fit->parameters[1].value, 0.3, 1e-5);
    EXPECT_LT(found.fit->evaluations, 25);
}

TEST_F(Descents, AWholeNumberIsFoundAmongItsNeighbours) {
    // Debye's sum over five spheres in a row, 30 Å apart.
    write_curve("a.csv", [](double q) {
        double pairs = 5;
        for (int k = 1; k < 5; ++k) pairs += 2 * (5 - k) * std::sph_bessel(0, 30 * q * k);
        return ball_intensity(q, 10) * pairs / 5 + 0.001;
    });
    const study::Results found = fitted(
        "[datasets.a]\nmodel = 'linear_pearls'\nfile = 'a.csv'\n[datasets.a.parameters]\nsld = 1\nsld_solvent = 6\n"
        "edge_sep = 10\nradius = { value = 10.5, fit = true }\nnum_pearls = { value = 3, fit = true }");
    EXPECT_EQ(found.fit->parameters[1].value, 5);
    EXPECT_NEAR(found.fit->parameters[0].value, 10, 1e-4);
    EXPECT_EQ(found.fit->parameters[1].doubt, study::Doubt::WholeNumber);
}

}  // namespace
}  // namespace concord::test
