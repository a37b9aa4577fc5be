#include "core/platform/files.hpp"
#include "core/scattering/models/catalogue.hpp"
#include "core/scattering/models/parameter_values.hpp"
#include "curves.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using testing::HasSubstr;

TEST(ModelFiles, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"intensity = q", "starts with 'format 1'"},
        {"format 2\nintensity = q", "m.model:1: this model file has format 2"},
        {"format 1\nparamter a = 1\nintensity = q",
         "m.model:2:1: unknown declaration 'paramter'; did you mean 'parameter'?"},
        {"format 1\nparameter a = 1, min 2\nintensity = a", "the default of 'a' is outside its limits"},
        {"format 1\nparameter scale = 1\nintensity = q", "'scale' is taken or reserved"},
        {"format 1\nvolume = 1", "either 'amplitude' or 'intensity'"},
        {"format 1\nx = 2*q\nvolume = x\nintensity = q", "m.model:3:1: volume cannot depend on q"},
        {"format 1\nintensity = q > 1", "must be a number"},
        {"format 1\nintensity = qc", "unknown name 'qc'"},
        {"format 1\nsymmetry axial\nintensity = qc", "defines 'diameter'"},
        {"format 1\nsymmetry axial\nparameter tilt = 0, role orientation\nintensity = qc", "must be: theta, phi"},
        {"format 1\nsymmetry detector\nintensity = qx", "'average intensity = …'"},
        {"format 1\nsymmetry detector\nintensity = qx\naverage intensity = qy", "cannot depend on qy"},
        {"format 1\namplitude = q\naverage amplitude = q", "is for an oriented model"},
        {"format 1\nparameter a = 1, low 2\nintensity = a", "give both 'low' and 'high'"},
        {"format 1\nparameter n = 1\nparameter a = 1, count n\nintensity = a[1]", "an earlier parameter whose max"},
        {"format 1\nparameter a = 1\nintensity = a[1]", "'a' is not repeated"},
        {"format 1\nrequire \"x\" = q > 1\nintensity = q", "cannot depend on q"},
        {"format 1\nwarning \"x\" = 1\nintensity = q", "must be a condition"},
        {"format 1\na, b = sin(q)\nintensity = a", "gives 1 result(s), not 2"},
    };
    for (const auto& mistake : cases) {
        EXPECT_THAT(refusal([&] { scattering::model_from_text(mistake.first, "m.model"); }), HasSubstr(mistake.second));
    }
}

TEST(ModelFiles, TheManualsExampleIsAUniformSphereWhenItsSurfaceIsSharp) {
    const std::string manual = read_file(project_file("docs/model-language.md"), 1);
    const std::size_t begin = manual.find("format 1\n");
    const Scratch folder;
    const auto file = folder.write("fuzzy.model", manual.substr(begin, manual.find("```", begin) - begin));
    const double x = 0.05 * 60;
    const double form = 3 * (std::sin(x) - x * std::cos(x)) / (x * x * x);
    const double found = curve_of(file.string(), {{"fuzziness", 0}, {"background", 0}}, {{0.05}}).columns[0][0];
    EXPECT_NEAR(found / (1e-4 * 4 * 4.1887902047863905 * 60 * 60 * 60 * form * form), 1, 1e-12);
}

TEST(UserModels, AreFoundByNameAndNeverHideABuiltInOne) {
    const Scratch home;
    const ScopedVariable config("XDG_CONFIG_HOME", home.path().string());
    write_file(scattering::user_model_folder() / "mine.model", "format 1\nintensity = 7*q\n");
    write_file(scattering::user_model_folder() / "sphere.model", "format 1\nintensity = 1\n");
    write_file(scattering::user_model_folder() / "broken.model", "format 1\nintensity = r\n");
    EXPECT_DOUBLE_EQ(curve_of("mine*line", {{"background", 0}}, {{2}}).columns[0][0], 42);
    EXPECT_EQ(scattering::load_model("sphere")->title, "Uniform sphere");
    EXPECT_THAT(refusal([] { scattering::load_model("minne"); }), HasSubstr("did you mean 'mine'"));
    const std::vector<scattering::ListedModel> listed = scattering::list_models();
    ASSERT_EQ(listed.size(), scattering::builtin_model_names().size() + 2);
    EXPECT_THAT(listed[listed.size() - 2].mistake, HasSubstr("broken.model:2:13"));
}

// A wide distribution reaches a size of 0.
TEST(Models, AreFiniteWhenASizeIsZero) {
    const scattering::Points points{{1e-6, 0.05}};
    for (const std::string& name : scattering::builtin_model_names()) {
        const scattering::CompositeModel composite = scattering::make_composite_model(name);
        scattering::Calculator calculator(shared_device("cpu"), device::Precision::Double, composite, points);
        for (std::size_t s = 0; s < composite.slots.size(); ++s) {
            std::vector<double> values = composite.defaults();
            values[s] = 0;
            if (composite.slots[s].role != scattering::Role::Size || composite.slots[s].min != 0 ||
                scattering::validate_values(composite, values, points))
                continue;
            const scattering::Curve curve = calculator.evaluate(values);
            for (const double value : curve.columns[0])
                EXPECT_TRUE(std::isfinite(value)) << name << " with no " << composite.slots[s].name;
        }
    }
}

TEST(Models, ThoseWithAForwardIntensityReachItSmoothly) {
    for (const char* name : {"barbell",
                             "binary_hard_sphere",
                             "core_shell_sphere",
                             "cylinder",
                             "ellipsoid",
                             "flexible_cylinder",
                             "fractal",
                             "fractal_core_shell",
                             "hardsphere",
                             "hayter_msa",
                             "mono_gauss_coil",
                             "onion",
                             "pearl_necklace",
                             "poly_gauss_coil",
                             "prism",
                             "spherical_sld",
                             "stickyhardsphere",
                             "tetrahedron",
                             "truncated_octahedron",
                             "two_yukawa",
                             "unified_power_Rg"}) {
        const scattering::Column curve = curve_of(name, {}, {{0, 1e-9}}).columns[0];
        EXPECT_NEAR(curve[0] / curve[1], 1, 1e-9) << name;
    }
}

TEST(Models, AWarningIsGivenOnlyWhileItsConditionHolds) {
    EXPECT_THAT(curve_of("sphere@stickyhardsphere", {}, {{0.01}}).warnings, testing::IsEmpty());
    EXPECT_THAT(curve_of("sphere@stickyhardsphere", {{"stickiness", 0.01}}, {{0.01}}).warnings,
                testing::ElementsAre(HasSubstr("would condense")));
    EXPECT_THAT(curve_of("sc_paracrystal", {{"d_factor", 0.01}}, {{0.001}}).warnings,
                testing::ElementsAre(HasSubstr("limit on work")));
    EXPECT_THAT(curve_of("sc_paracrystal", {{"d_factor", 0.01}}, points_2d({0.01}, {0})).warnings, testing::IsEmpty());
}

TEST(Calculator, NewValuesNeverRecompile) {
    const scattering::CompositeModel composite = scattering::make_composite_model("cylinder@hardsphere");
    const scattering::Points points{{0.01, 0.1}};
    scattering::Calculator calculator(shared_device("cpu"), device::Precision::Double, composite, points);
    const auto before = calculator.evaluate(slot_values(composite, {{"radius_pd", 0.1}})).columns;
    const double compiled = calculator.compile_seconds();
    EXPECT_NE(
        calculator.evaluate(slot_values(composite, {{"radius_pd", 0.2}, {"radius_pd_n", 9}, {"length", 4000}})).columns,
        before);
    EXPECT_EQ(calculator.compile_seconds(), compiled);
}

}  // namespace
}  // namespace concord::test
