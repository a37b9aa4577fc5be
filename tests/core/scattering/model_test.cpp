#include "core/base/files.hpp"
#include "core/scattering/catalogue.hpp"
#include "curves.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using testing::HasSubstr;

TEST(ModelFiles, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"intensity = q", "starts with 'format 1'"},
        {"format 2\nintensity = q", "m.model:1:8: this version of Concord reads format 1, not 2"},
        {"format 1\nparamter a = 1\nintensity = q",
         "m.model:2:1: unknown declaration 'paramter'; did you mean 'parameter'?"},
        {"format 1\nparameter a = 1, min 2\nintensity = a", "the default of 'a' is outside its limits"},
        {"format 1\nparameter scale = 1\nintensity = q", "'scale' is taken or reserved"},
        {"format 1\nvolume = 1", "either 'amplitude' or 'intensity'"},
        {"format 1\nx = 2*q\nvolume = x\nintensity = q", "m.model:3:1: volume cannot depend on q"},
        {"format 1\nintensity = q > 1", "must be a number"},
        {"format 1\nintensity = qc", "unknown name 'qc'"},
        {"format 1\nsymmetry axial\nintensity = qc", "must be: theta, phi"},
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

TEST(Models, AreFiniteAtTheEdgesOfTheirRanges) {
    const scattering::Points points{{0, 1e-9, 0.1}};
    for (const std::string& name : scattering::builtin_model_names()) {
        if (name == "power_law") continue;
        const auto model = scattering::load_model(name);
        for (const scattering::Parameter& parameter : model->parameters) {
            if (parameter.min != 0) continue;
            const scattering::Curve curve = curve_of(name, {{parameter.name, 0}}, points);
            for (const double value : curve.columns[0])
                EXPECT_TRUE(std::isfinite(value)) << name << " with no " << parameter.name;
        }
    }
}

TEST(Calculator, NewValuesNeverRecompile) {
    const scattering::Recipe recipe = scattering::make_recipe("cylinder@hardsphere");
    const scattering::Points points{{0.01, 0.1}};
    scattering::Calculator calculator(shared_device("cpu"), device::Precision::Double, recipe, points);
    const auto before = calculator.evaluate(slot_values(recipe, {{"radius_pd", 0.1}})).columns;
    const double compiled = calculator.compile_seconds();
    EXPECT_NE(
        calculator.evaluate(slot_values(recipe, {{"radius_pd", 0.2}, {"radius_pd_n", 9}, {"length", 4000}})).columns,
        before);
    EXPECT_EQ(calculator.compile_seconds(), compiled);
}

}  // namespace
}  // namespace concord::test
