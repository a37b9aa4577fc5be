#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "core/study/network/coincidence.hpp"
#include "core/study/network/wide_network.hpp"
#include "core/study/scattering/edits.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulated.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

constexpr const char* tangled = R"toml(
[constants]
tau = "10*ms"
gain = 1
lag = "1*ms"
twice = "2*tau"
[groups.drive]
kind = "poisson"
size = 5
rates = [100, 200, 300, 400, 500]
[groups.clock]
kind = "generator"
size = 2
indices = [1, 0]
times = [0.004, 0.009]
[groups.P]
size = 37
equations = "dv/dt = (1.2 + i/N - v)/twice + 0.1*xi/sqrt(tau) : 1 (unless refractory)"
threshold = "v > 1"
reset = "v = 0.1*rand()"
refractory = "tau/5"
initial.v = "rand()*gain/2"
[synapses.within]
source = "P[3:30]"
target = "P[10:]"
equations = "w : 1\ndtrace/dt = -trace/tau : 1 (event-driven)"
on_pre = "v += gain*w*(rand() < 0.7)/N_incoming + trace"
on_post = "trace += 1/N"
connect = { condition = "i != j and rand() < 0.8", p = 0.3 }
initial.w = "0.1*rand() + 0.001*j"
delay = "lag*rand()"
[synapses.driven]
source = "drive"
target = "P"
on_pre = "v += 0.05*rand()"
connect.j = "k for k in sample(N_post, size=6)"
[synapses.timed]
source = "clock"
target = "P"
equations = "w : 1"
on_pre = "v += w"
connect = { i = [0, 1, 1], j = [4, 2, 9] }
initial.w = [0.1, 0.2, 0.3]
[inputs.noise]
kind = "poisson"
target = "P[5:9]"
variable = "v"
n = 20
rate = "50*Hz"
weight = "0.01*gain"
[monitors]
trace = { kind = "state", source = "P[2:]", variables = ["v"], record = [0, 5, 7, 20] }
spikes = { kind = "spikes", source = "P[8:]" }
plastic = { kind = "state", source = "within", variables = ["w"], record = "1:40:10" }
)toml";

class WideNetworks : public OnDevices {};
INSTANTIATE_TEST_SUITE_P(, WideNetworks, all_targets(), target_name);

TEST_P(WideNetworks, EachCopyDoesWhatTheNetworkDoesAlone) {
    const study::NetworkStudy loaded = network_study("20*ms", tangled);
    const fit::Points points{{0.01, 1, 0.001}, {0.007, 1.5, 0.002}, {0.004, 0.3, 0.0005}};
    const study::Target target{device(), precision()};
    for (const auto& [monitor, channel] : {std::pair{0, "trace.v"}, {1, "spikes"}, {2, "plastic.w"}}) {
        // A driver builds slowly, so it gets one monitor and one copy.
        const bool is_slow = device().info().is_external;
        if (is_slow && monitor != by_precision(0, 2)) continue;
        const study::NetworkFit fit{.free = {{"tau"}, {"gain"}, {"lag"}},
                                    .monitor = monitor,
                                    .kind = loaded.model->monitors[monitor].kind,
                                    .variable = monitor == 0 ? "v" : "w",
                                    .values = {0},
                                    .traces = 4};
        // It would throw if the copies had to be run one at a time.
        ASSERT_EQ(network::compile(study::with_constants(loaded, fit, points))->copies, 3);
        const auto wide = study::WideNetwork(loaded, fit, target, {}).simulate(points);
        for (std::size_t k = is_slow ? 2 : 0; k < points.size(); ++k) {
            std::string text = replace_all(tangled, "\"10*ms\"", fmt::format("'{}*second'", points[k][0]));
            text = replace_all(replace_all(text, "gain = 1", fmt::format("gain = {}", points[k][1])), "\"1*ms\"",
                               fmt::format("'{}*second'", points[k][2]));
            const std::vector<double> alone =
                Simulated(network_study("20*ms", text), device(), precision()).records.at(channel);
            ASSERT_GT(alone.size(), 10);
            EXPECT_THAT(wide[k].value(), testing::Pointwise(testing::DoubleNear(by_precision(1e-4, 1e-10)), alone))
                << channel << k;
        }
    }
}

TEST_P(WideNetworks, FitAMembraneToItsClosedForm) {
    const study::NetworkStudy loaded = load_network(example("membrane-fit.toml"));
    for (const study::FitMethod method : {study::FitMethod::Lm, study::FitMethod::De}) {
        // An interpreter would take minutes over a population.
        if (method == study::FitMethod::De && device().info().id != "cpu" && !device().shape().is_gpu()) continue;
        const study::FitSummary fit =
            *study::fit_study(loaded, {device(), precision(), &shared_device("cpu")}, {method}).fit;
        const std::array truth{180e-12, 12e-9, -0.068};
        for (std::size_t p = 0; p < truth.size(); ++p) {
            EXPECT_NEAR(fit.parameters[p].value, truth.at(p), 3 * fit.parameters[p].error);
            EXPECT_LT(fit.parameters[p].error, 0.02 * std::abs(truth.at(p)));
        }
        EXPECT_THAT(study::constant_text(fit.parameters[1]), testing::MatchesRegex(R"("1[12]\.[0-9]*\*nS")"));
    }
}

class NetworkFits : public testing::Test {
protected:
    study::NetworkStudy load(const std::string& tables, const std::string& data) const {
        folder.write("d.csv", data);
        return load_network(folder.write("s.toml", "format = 1\nkind = 'network'\n" + tables + "\ndata = 'd.csv'"));
    }
    Scratch folder;
};

TEST_F(NetworkFits, SpikeTimesGiveTheTimeConstant) {
    // With a drive of a, v reaches 1 after tau ln(a/(a - 1)).
    std::string spikes = "t,i\n";
    for (int i = 0; i < 3; ++i) {
        const double interval = 0.02 * std::log((1.2 + i / 5.0) / (0.2 + i / 5.0));
        for (int k = 1; k * interval < 0.2; ++k) spikes += fmt::format("{},{}\n", k * interval, i);
    }
    const study::NetworkStudy loaded = load(R"(run = { duration = "200*ms", dt = "0.02*ms" }
constants.tau = { value = "6*ms", fit = true, min = "2*ms", max = "80*ms" }
groups.P = { size = 3, equations = "dv/dt = (1.2 + i/5 - v)/tau : 1", threshold = "v > 1", reset = "v = 0" }
monitors.m = { kind = "spikes", source = "P" }
[fit]
monitor = "m"
window = "1*ms")",
                                            spikes);
    const study::FitSummary fit = *study::fit_study(loaded, {shared_device("cpu")}, {study::FitMethod::De}).fit;
    EXPECT_NEAR(fit.parameters[0].value, 0.02, 1e-4);
    EXPECT_NEAR(fit.coincidence.value(), 1, 1e-12);
    EXPECT_THAT(refusal([&] { study::plan_fit(loaded, {}); }), testing::HasSubstr("method de"));
}

TEST(Coincidence, FollowsItsDefinition) {
    const study::NetworkFit recorded{
        .values = {0.1, 0, 0.2, 0, 0.3, 0, 0.4, 0}, .traces = 2, .period = 1, .window = 0.005};
    // Two of four are met, one of them twice over; chance would meet 2 × 0.005 × 4 of each.
    const std::vector<double> simulated{0.099, 0, 0.101, 0, 0.21, 0, 0.304, 0, 0.9, 0};
    EXPECT_NEAR(study::match_spikes(recorded, simulated).coincidence, (2 - 0.04 * 4) / 4.5 / 0.96, 1e-12);
}

TEST_F(NetworkFits, AConstantThatShapesTheWiringIsFittedOneNetworkAtATime) {
    const study::NetworkStudy loaded = load(R"toml(run = { duration = "0.4*ms" }
constants.reach = { value = 2, fit = true, min = 1, max = 20 }
groups.P = { size = 20, equations = "n : 1" }
synapses.S = { source = "P", target = "P", equations = "n_post = 1 : 1 (summed)", connect.condition = "i < reach" }
monitors.m = { kind = "state", source = "P", variables = ["n"], record = [0] }
[fit]
monitor = "m"
error = 1)toml",
                                            "t,n\n0,0\n1e-4,7\n2e-4,7\n3e-4,7\n");
    const study::FitSummary fit =
        *study::fit_study(loaded, {shared_device("cpu")}, {.method = study::FitMethod::De, .evaluation_limit = 200})
             .fit;
    EXPECT_EQ(std::ceil(fit.parameters[0].value), 7);
    EXPECT_EQ(fit.parameters[0].doubt, study::Doubt::Undetermined);
}

TEST_F(NetworkFits, MistakesStopAFitButNotARun) {
    const std::string tables = R"(run = { duration = "0.3*ms" }
constants.tau = { value = "6*ms", fit = true, min = "2*ms" }
groups.P = { size = 1, equations = "dv/dt = (mV - v)/tau : volt" }
monitors.m = { kind = "state", source = "P", variables = ["v"] }
[fit]
error = "1*mV"
monitor = "m")";
    const auto refused = [&](const std::string& text, const std::string& data) {
        const study::NetworkStudy loaded = load(text, data);
        return refusal([&] { study::plan_fit(loaded, {}); });
    };
    const std::string data = "0,0\n1e-4,0\n2e-4,0\n";
    using testing::HasSubstr;
    EXPECT_THAT(refused(tables, "0,0\n0.1,0\n0.2,0\n"), HasSubstr("head the times with their unit"));
    EXPECT_THAT(refused(tables, "0,0\n1e-4,0\n"), HasSubstr("1 trace(s) of 2 times, and the monitor 1 of 3"));
    EXPECT_THAT(refused(replace_all(tables, "2*ms", "2*mV"), data),
                HasSubstr("s.toml:4: constants.tau.min: this needs the unit second"));
    EXPECT_THAT(refused(replace_all(tables, "2*ms", "7*ms"), data),
                HasSubstr("starts at 6, outside its limits, 7 to inf"));
    EXPECT_THAT(refused(replace_all(tables, "true", "false"), data), HasSubstr("no free parameter"));
}

}  // namespace
}  // namespace concord::test
