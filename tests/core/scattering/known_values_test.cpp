// Against sasmodels, whose values tools/known_values.py stored.
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/scattering/catalogue.hpp"
#include "curves.hpp"

namespace concord::test {
namespace {

using Json = nlohmann::json;

Json known_cases() {
    return Json::parse(read_file(CONCORD_ROOT "/tests/data/known_values.json", 1));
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

TEST_P(KnownValues, CurvesMatchSasmodels) {
    for (const Json& known : known_cases()) {
        SCOPED_TRACE(known.dump());
        const scattering::Points points =
            known.contains("q") ? scattering::Points{known["q"]} : points_2d(known["qx"], known["qy"]);
        const scattering::Curve curve = curve_of(known["model"], values_of(known), points, device(), precision());
        for (std::size_t i = 0; i < points.q.size(); ++i) {
            EXPECT_NEAR(curve.columns[0][i] / known["I"][i].get<double>(), 1, by_precision(1e-4, 2e-8));
        }
        if (known.contains("derived") && !known["derived"].empty()) {
            EXPECT_NEAR(curve.derived->effective_radius / known["derived"][0][0].get<double>(), 1,
                        by_precision(1e-5, 1e-12));
            EXPECT_NEAR(curve.derived->volume_ratio, known["derived"][0][1].get<double>(), by_precision(1e-5, 1e-12));
        }
    }
}

TEST(EffectiveRadii, MatchSasmodelsInEveryMode) {
    for (const Json& known : known_cases()) {
        if (!known.contains("derived")) continue;
        ASSERT_EQ(scattering::load_model(known["model"])->radius_modes.size(), known["derived"].size());
        Values values = values_of(known);
        for (const Json& expected : known["derived"]) {
            ++values["radius_effective_mode"];
            const double radius = curve_of(known["model"], values, {{0.01}}).derived->effective_radius;
            EXPECT_NEAR(radius / expected[0].get<double>(), 1, 1e-12)
                << known["model"] << ", mode " << values["radius_effective_mode"];
        }
    }
}

TEST(BuiltinModels, EachHasKnownValuesAndItsDocumentation) {
    const Json cases = known_cases();
    for (const std::string& name : scattering::builtin_model_names()) {
        for (const char* points : {"q", "qx"}) {
            EXPECT_TRUE(std::any_of(cases.begin(), cases.end(), [&](const Json& c) {
                return c["model"] == name && c.contains(points);
            })) << name;
        }
        const auto model = scattering::load_model(name);
        EXPECT_FALSE(model->title.empty() || model->formula.empty() || model->description.empty() ||
                     model->reference.empty())
            << name;
    }
}

}  // namespace
}  // namespace concord::test
