// The exact derivatives against differences of the curve, whose own values are tested elsewhere.
#include "core/scattering/catalogue.hpp"
#include "curves.hpp"

namespace concord::test {
namespace {

void expect_slopes(const std::string& model, const Values& named, const scattering::Points& points,
                   device::Device& device = shared_device("cpu"),
                   device::Precision precision = device::Precision::Double) {
    SCOPED_TRACE(model);
    const scattering::Recipe recipe = scattering::make_recipe(model);
    const std::vector<double> values = slot_values(recipe, named);
    std::vector<int> varied;
    for (int s = 0; s < std::ssize(recipe.slots); ++s) {
        if (recipe.slots[s].kind == scattering::Slot::Kind::Continuous && (recipe.slots[s].owner < 0 || values[s] > 0))
            varied.push_back(s);
    }
    const auto found = scattering::Calculator(device, precision, recipe, points, varied).evaluate(values).columns;
    scattering::Calculator plain(shared_device("cpu"), device::Precision::Double, recipe, points);
    for (std::size_t v = 0; v < varied.size(); ++v) {
        const double size = std::max(std::abs(values[varied[v]]), 0.01);
        const auto moved = [&](double part) {
            std::vector<double> changed = values;
            changed[varied[v]] += part * size;
            return plain.evaluate(changed).columns[0];
        };
        const auto above = moved(1e-6);
        const auto below = moved(-1e-6);
        for (std::size_t i = 0; i < points.q.size(); ++i) {
            const double expected = (above[i] - below[i]) / 2e-6;
            const double tolerance =
                (precision == device::Precision::Single ? 1e-3 : 1e-6) * (std::abs(expected) + above[i]);
            EXPECT_NEAR(found[1 + v][i] * size, expected, tolerance)
                << recipe.slots[varied[v]].name << " at " << points.q[i];
        }
    }
}

scattering::Points line() {
    return {{0.001, 0.02, 0.061, 0.17}};
}

TEST(Slopes, AreExactForEveryModelIn1DAnd2D) {
    for (const std::string& name : scattering::builtin_model_names()) {
        Values values;
        const auto model = scattering::load_model(name);
        for (const scattering::Parameter& parameter : model->parameters) {
            if (parameter.role == scattering::Role::Size)
                values.insert({{parameter.name + "_pd", 0.1}, {parameter.name + "_pd_n", 4}});
        }
        expect_slopes(name, values, line());
        expect_slopes(name, values, points_2d({0.01, -0.05, 0}, {0.02, 0.03, 0.04}));
    }
}

TEST(Slopes, AreExactThroughEveryDistribution) {
    for (int shape = 0; shape < std::ssize(scattering::shape_names()); ++shape) {
        expect_slopes("sphere", {{"radius_pd", 0.41}, {"radius_pd_type", shape}}, line());
    }
}

TEST(Slopes, AreExactThroughTheStructureFactor) {
    expect_slopes("vesicle@hardsphere", {{"radius_pd", 0.1}, {"structure_factor_mode", 1}}, line());
    expect_slopes("ellipsoid@hardsphere", {{"radius_polar", 30}, {"radius_equatorial", 50}}, line());
    expect_slopes("sphere@hardsphere", {{"radius_effective_mode", 0}}, line());
    expect_slopes("core_shell_cylinder@hardsphere",
                  {{"radius_pd", 0.1}, {"length_pd", 0.1}, {"sld_core", 2}, {"structure_factor_mode", 1}}, line());
}

class SlopesOnDevices : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, SlopesOnDevices, all_targets(), target_name);

TEST_P(SlopesOnDevices, AreExactThroughDispersityAndResolution) {
    const Values values = {{"length", 90},        {"radius_pd", 0.1},   {"radius_pd_n", 5},
                           {"radius_pd_type", 2}, {"volfraction", 0.1}, {"structure_factor_mode", 1}};
    expect_slopes("hollow_cylinder@hardsphere", values, {.q = {0.01, 0.08}, .dq = {0.002, 0.005}}, device(),
                  precision());
}

}  // namespace
}  // namespace concord::test
