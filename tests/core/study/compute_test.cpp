#include "core/study/fit/fit.hpp"

#include <cmath>

#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Studies : public testing::Test {
protected:
    study::ScatteringStudy load(const std::string& datasets) const {
        return load_curves(folder.write("s.toml", "format = 1\nkind = 'scattering'\n" + datasets));
    }
    /// A power law with an exponent of 0 is a constant, `scale`, whose best value is the data's weighted mean.
    study::ScatteringStudy constant(const std::string& data,
                                    const std::string& parameters = "scale = { value = 1, fit = true }") const {
        folder.write("d.csv", data);
        return load(
            "[datasets.a]\nmodel = 'power_law'\nfile = 'd.csv'\n[datasets.a.parameters]\npower = 0\nbackground = 0\n" +
            parameters);
    }
    static study::Results fit(const study::ScatteringStudy& loaded) {
        return study::fit_study(loaded, {shared_device("cpu")});
    }

    Scratch folder;
};

class Fits : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, Fits, all_targets(), target_name);

TEST_P(Fits, RecoverTheValuesThatTheExampleWasSimulatedWith) {
    const study::ScatteringStudy loaded = load_curves(example("micelles.toml"));
    const study::Results results = study::fit_study(loaded, {device(), precision()});
    const std::map<std::string, double> truth = {
        {"background", 0.05}, {"radius", 62}, {"radius_pd", 0.07}, {"volfraction", 0.24}};
    ASSERT_EQ(results.fit->parameters.size(), truth.size());
    for (const study::FittedParameter& parameter : results.fit->parameters) {
        EXPECT_NEAR(parameter.value, truth.at(loaded.slot(parameter.id).name), 3 * parameter.error);
        EXPECT_LT(parameter.error, 0.05 * parameter.value);
    }
    EXPECT_EQ(results.fit->outcome, fit::Outcome::Converged);
    EXPECT_NEAR(study::misfit(loaded, results).reduced_chi2, 1, 0.3);
}

TEST_F(Studies, AWidthThatStartsAtZeroIsStillFitted) {
    const study::Results results =
        fit(load_curves(example("micelles.toml"), {"datasets.micelles.parameters.radius_pd.value=0"}));
    EXPECT_NEAR(results.fit->parameters[2].value, 0.07, 0.002);
}

TEST_F(Studies, PointsWithoutAPositiveErrorAreLeftOutOfAFit) {
    const study::ScatteringStudy loaded = constant("q,I,dI\n1,2,1\n2,7,0.5\n3,99,0\n4,99,-1\n");
    const study::Results results = fit(loaded);
    EXPECT_NEAR(results.fit->parameters[0].value, 6, 1e-4);
    EXPECT_NEAR(results.fit->parameters[0].error, 1 / std::sqrt(5), 1e-12);
    EXPECT_EQ(study::misfit(loaded, results).points, 2);
    EXPECT_NEAR(study::misfit(loaded, results).reduced_chi2, 20, 1e-6);
    EXPECT_THAT(results.warnings, Contains(HasSubstr("leaves out 2 point")));
}

TEST_F(Studies, DataWithoutErrorsGetUnitWeightsButNoInventedColumn) {
    const study::ScatteringStudy loaded = constant("q,I\n1,2\n2,4\n");
    const study::Results results = fit(loaded);
    EXPECT_NEAR(study::misfit(loaded, results).chi2, 2, 1e-8);
    EXPECT_THAT(results.warnings, Contains(HasSubstr("has no dI")));
    EXPECT_THAT(study::curve_csv(loaded.datasets[0], results.datasets[0]), testing::EndsWith(",4,,\n"));
}

TEST_F(Studies, AConstraintTiesTwoDatasetsIntoOneFit) {
    folder.write("e.csv", "q,I,dI\n1,9,1\n");
    const study::ScatteringStudy loaded =
        constant("q,I,dI\n1,2,1\n",
                 "scale = { fit = true }\n[datasets.b]\nmodel = 'power_law'\nfile = 'e.csv'\n"
                 "parameters = { power = 0, background = 0, scale = '2*a.scale' }");
    const study::FittedParameter scale = fit(loaded).fit->parameters[0];
    EXPECT_NEAR(scale.value, 4, 1e-4);
    EXPECT_NEAR(scale.error, 1 / std::sqrt(5), 1e-12);
}

TEST_F(Studies, ALimitOrAnUndeterminedPairIsPointedOut) {
    EXPECT_THAT(fit(constant("q,I,dI\n1,5,1\n2,5,1\n", "scale = { fit = true, max = 3 }")).warnings,
                Contains(HasSubstr("a.scale ended at its limit")));
    const study::Results results = fit(load_curves(example("rods.toml"), {"datasets.rods.parameters.sld.fit=true"}));
    EXPECT_THAT(results.warnings,
                testing::ElementsAre(HasSubstr("do not determine rods.scale"), HasSubstr("do not determine rods.sld")));
}

TEST_F(Studies, AFitThatCannotStartIsRefused) {
    EXPECT_THAT(refusal([&] { fit(constant("q,I\n1,2\n2,2\n", "")); }), HasSubstr("no free parameter"));
    EXPECT_THAT(refusal([&] { fit(constant("q,I\n1,2\n")); }), HasSubstr("too few"));
    EXPECT_THAT(refusal([&] { fit(constant("q,I\n1,2\n2,2\n", "scale = { value = 9, fit = true, max = 3 }")); }),
                HasSubstr("a.scale starts at 9"));
    EXPECT_THAT(refusal([&] { fit(load("[datasets.a]\nmodel = 'sphere'\nq = [1]\nparameters.scale.fit = true")); }),
                HasSubstr("no dataset has a file"));
}

TEST_F(Studies, AModelThatGivesNotANumberSaysWhere) {
    folder.write("bad.model", "format 1\nparameter edge = 0.25\nroot = sqrt(edge - q)\nintensity = 2*root");
    const study::ScatteringStudy loaded = load("[datasets.a]\nmodel = 'bad.model'\nq = [0.1, 0.3, 0.4]");
    EXPECT_THAT([&] { study::run_study(loaded, {shared_device("cpu")}); },
                testing::ThrowsMessage<ComputeError>(testing::AllOf(HasSubstr("NaN at q = 0.3 (2 of 3"),
                                                                    HasSubstr("edge = 0.25"), HasSubstr("'root'"),
                                                                    HasSubstr("bad.model:3"))));
}

TEST_F(Studies, ASizeBeyondSinglePrecisionCarriesAWarning) {
    const study::ScatteringStudy loaded = load("[datasets.a]\nmodel = 'sphere'\nq = [0.5]\nparameters.radius = 4e5");
    EXPECT_THAT(study::run_study(loaded, {shared_device("cpu"), device::Precision::Single}).warnings,
                Contains(HasSubstr("radius is too large for single")));
    EXPECT_THAT(study::run_study(loaded, {shared_device("cpu")}).warnings, testing::IsEmpty());
}

TEST_F(Studies, ResultsNeverReplaceTheDataTheyCameFrom) {
    folder.write("a.csv", "q,I\n1,2\n");
    const study::ScatteringStudy loaded = load("[datasets.a]\nmodel = 'sphere'\nfile = 'a.csv'");
    const study::Results results = study::run_study(loaded, {shared_device("cpu")});
    EXPECT_THAT(refusal([&] { study::write_results(loaded, results, folder.path(), {}); }),
                HasSubstr("would replace it"));
    EXPECT_EQ(folder.read("a.csv"), "q,I\n1,2\n");
}

}  // namespace
}  // namespace concord::test
