// The exact derivatives against differences of the curve, whose own values are tested elsewhere.
#include "core/scattering/models/catalogue.hpp"
#include "core/scattering/models/parameter_values.hpp"
#include "curves.hpp"

namespace concord::test {
namespace {

void expect_slopes(const std::string& model, const Values& named, const scattering::Points& points,
                   device::Device& device = shared_device("cpu"),
                   device::Precision precision = device::Precision::Double) {
    SCOPED_TRACE(model);
    const scattering::CompositeModel composite = scattering::make_composite_model(model);
    const std::vector<double> values = slot_values(composite, named);
    std::vector<int> varied;
    for (int s = 0; s < std::ssize(composite.slots); ++s) {
        const scattering::ParameterSpec& slot = composite.slots[s];
        const bool is_at_work = (slot.owner < 0 && !slot.is_magnetic) || named.contains(slot.name);
        if (slot.kind == scattering::ParameterSpec::Kind::Continuous && is_at_work &&
            scattering::is_in_use(composite, values, s))
            varied.push_back(s);
    }
    const auto found = scattering::Calculator(device, precision, composite, points, varied).evaluate(values).columns;
    scattering::Calculator plain(shared_device("cpu"), device::Precision::Double, composite, points);
    for (std::size_t v = 0; v < varied.size(); ++v) {
        const double size = values[varied[v]] == 0 ? 0.01 : std::abs(values[varied[v]]);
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
                (precision == device::Precision::Single ? 1e-3 : 1e-6) * (std::abs(expected) + std::abs(above[i]));
            EXPECT_NEAR(found[1 + v][i] * size, expected, tolerance)
                << composite.slots[varied[v]].name << " at " << points.q[i];
        }
    }
}

scattering::Points line() {
    return {{0.001, 0.02, 0.061, 0.17}};
}

TEST(Slopes, AreExactForEveryModelIn1DAnd2D) {
    for (const std::string& name : scattering::builtin_model_names()) {
        const auto model = scattering::load_model(name);
        Values values;
        for (const auto& [parameter, value] : model->known.back().parameters) {
            // A whole number of steps is a jump in the curve.
            const bool is_step = parameter.text == "n_sides";
            values[parameter.text] = parameter.text.ends_with("_pd_n") ? 2 : value.number + (is_step ? 0.3 : 0);
        }
        expect_slopes(name, values, line());
        if (model->is_oriented()) expect_slopes(name, values, points_2d({0.01, -0.05, 0}, {0.02, 0.03, 0.04}));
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

TEST(Slopes, AreExactThroughMixturesMagnetismAnglesAndEveryResolution) {
    expect_slopes("sphere*lorentz+cylinder@hayter_msa", {{"C_length", 60}, {"A_radius_pd", 0.1}}, line());
    expect_slopes("barbell", {{"radius_bell", 23.3}, {"length", 50}, {"radius_pd", 0.1}, {"radius_pd_n", 7}}, line());
    scattering::Points image = points_2d({0.01, -0.05}, {0.02, 0.03});
    expect_slopes("cylinder",
                  {{"theta_pd", 9},
                   {"phi_pd", 14},
                   {"theta_pd_n", 5},
                   {"phi_pd_n", 3},
                   {"sld_M0", 2},
                   {"sld_mtheta", 50},
                   {"sld_mphi", 20},
                   {"up_frac_i", 0.3},
                   {"up_frac_f", 0.8},
                   {"up_theta", 70},
                   {"up_phi", 10}},
                  image);
    image.dq = image.dq_across = {0.002, 0.003};
    expect_slopes("cylinder", {{"length", 90}}, image);
    scattering::Points slit = line();
    slit.slit_length.assign(4, 0.03);
    slit.slit_width.assign(4, 0.0005);
    expect_slopes("sphere", {}, slit);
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
