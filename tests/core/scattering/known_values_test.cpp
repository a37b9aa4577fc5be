// Against sasmodels, whose values tools/known_values.py stored.
#include <nlohmann/json.hpp>

#include "core/platform/files.hpp"
#include "core/scattering/models/catalogue.hpp"
#include "core/verify/cases/known_cases.hpp"
#include "curves.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using Json = nlohmann::json;

Json known_cases() {
    return Json::parse(read_file(project_file("tests/data/known_values.json"), 1));
}

Values values_of(const Json& known) {
    const std::vector<std::string> shapes = scattering::shape_names();
    Values values;
    for (const auto& item : known["values"].items()) {
        values[item.key()] =
            item.value().is_string()
                ? static_cast<double>(std::find(shapes.begin(), shapes.end(), item.value().get<std::string>()) -
                                      shapes.begin())
                : item.value().get<double>();
    }
    return values;
}

class KnownValues : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, KnownValues, all_targets(), target_name);

TEST_P(KnownValues, DistributionsMixturesAndMagnetismMatchSasmodels) {
    for (const Json& known : known_cases()) {
        SCOPED_TRACE(known.dump());
        const scattering::Points points =
            known.contains("q") ? scattering::Points{known["q"]} : points_2d(known["qx"], known["qy"]);
        const scattering::Curve curve = curve_of(known["model"], values_of(known), points, device(), precision());
        for (std::size_t i = 0; i < points.q.size(); ++i) {
            EXPECT_NEAR(curve.columns[0][i] / known["I"][i].get<double>(), 1, by_precision(1e-4, 2e-8));
        }
    }
}

TEST(BuiltinModels, MatchTheKnownValuesInTheirFiles) {
    const verify::DevicePair bench{shared_device("cpu"), shared_device("reference"), device::Precision::Double};
    for (const std::string& name : scattering::builtin_model_names()) {
        for (const verify::Case& known : verify::known_cases(scattering::make_composite_model(name))) {
            const verify::Row row = known.run(bench, known.label).at(0);
            EXPECT_EQ(row.status, verify::Status::Pass) << name << ", " << row.name << ": " << row.note;
        }
    }
}

TEST(KnownValuesInAFile, EachKindThatIsMissingIsListed) {
    const std::string model = "format 1\nintensity = q\neffective_radius \"a\" = 1\neffective_radius \"b\" = 2\n";
    const auto missing = [&](const std::string& known) {
        return scattering::missing_known_values(*scattering::model_from_text(model + known, "m.model"));
    };
    EXPECT_THAT(missing(""),
                testing::ElementsAre("1-D", "2-D", "effective radius 1", "effective radius 2", "volume ratio"));
    EXPECT_THAT(missing("known \"x\"\nknown_intensity 1, q 1\nknown_radius 2, mode 2\nknown_volume_ratio 1"),
                testing::ElementsAre("2-D", "effective radius 1"));

    for (const auto& [known, message] : {std::pair{"known_intensity 1, q 1", "m.model:5:1: name a set"},
                                         {"known \"x\"\nknown_intensity 1, qx 1", "m.model:6:1: expected a line like"},
                                         {"known \"x\"\nknown_radius 1, mode 3", "does not have"},
                                         {"known \"x\"\nknown_radious 1", "did you mean 'known_radius'"}}) {
        EXPECT_THAT(refusal([&, text = known] { missing(text); }), testing::HasSubstr(message));
    }
}

TEST(BuiltinModels, EachHasKnownValuesAndItsDocumentation) {
    for (const std::string& name : scattering::builtin_model_names()) {
        const auto model = scattering::load_model(name);
        EXPECT_THAT(scattering::missing_known_values(*model), testing::IsEmpty()) << name;
        EXPECT_FALSE(model->title.empty() || model->formula.empty() || model->description.empty() ||
                     model->reference.empty())
            << name;
        for (const scattering::Parameter& parameter : model->parameters) {
            const bool has_own_range = parameter.role == scattering::Role::Sld ||
                                       parameter.role == scattering::Role::Orientation || !parameter.choices.empty();
            EXPECT_TRUE(parameter.typical || has_own_range) << name << " has no low and high for " << parameter.name;
        }
    }
}

}  // namespace
}  // namespace concord::test
