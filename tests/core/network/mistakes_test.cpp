// What is refused before anything runs, and what the refusal says.
#include <random>

#include "core/platform/files.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulated.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string refused(const std::string& keys) {
    return refusal([&] { built(network_study("1*ms", "[groups.P]\nsize = 5\n" + keys)); });
}

TEST(Mistakes, AWrongUnitIsPlacedOnItsLineOfTheFile) {
    EXPECT_THAT(refused("equations = '''\nx : 1\n\ndv/dt = -v : volt\n'''"),
                AllOf(HasSubstr("n.toml:10: groups.P.equations"), HasSubstr("unit")));
    EXPECT_THAT(refused("equations = '''x : 1\ndv/dt = (v + 1)/ms : volt'''"),
                AllOf(HasSubstr("n.toml:8:"), HasSubstr("unit")));
}

TEST(Mistakes, EachNamesItsField) {
    const std::string leaky = "equations = 'dv/dt = -v/ms : volt'\n";
    const std::string monitor = leaky + "[monitors.m]\nsource = 'P'\n";
    for (const auto& [keys, said] : std::vector<std::pair<std::string, std::string>>{
             {leaky + "threshold = 'v > 1'", "groups.P.threshold"},
             {leaky + "threshold = 'vv > 1*mV'", "'vv'"},
             {leaky + "threshold = 'v'", "groups.P.threshold"},
             {leaky + "reset = 'v = 0*mV'", "groups.P.reset"},
             {leaky + "threshold = 'v > mV'\nrefractory = '-1*ms'", "groups.P.refractory"},
             {leaky + "initial = { v = [1, 2] }", "2 values"},
             {leaky + "initial = { w = 1 }", "groups.P.initial.w"},
             {leaky + "treshold = 'v > mV'", "threshold"},
             {leaky + "regularly = [{ code = 'v = 1*mV', dt = '0*ms' }]", "dt"},
             {"equations = 'dv/dt = -v**2/ms : 1'\nmethod = 'exact'", "exact"},
             {"equations = 'dv/dt = xi/sqrt(ms) : 1'\nmethod = 'rk4'", "rk4"},
             {"equations = '''a = b : 1\nb = a : 1'''", "itself"},
             {"equations = 'v = exp(1*mV) : 1'", "exp"},
             {"equations = 'v = __import__(1) : 1'", "groups.P.equations"},
             {"equations = 'v = " + std::string(5000, '(') + " : 1'", "groups.P.equations"},
             {monitor + "kind = 'spikes'", "never spikes"},
             {monitor + "kind = 'state'\nvariables = ['v']\nrecord = [5]", "the source has 5"},
             {monitor + "kind = 'state'\nvariables = ['v']\nrecord = '::0'", "monitors.m.record"},
             {leaky + "[monitors.'../m']\nsource = 'P'\nkind = 'rate'", "also names its result"},
         }) {
        EXPECT_THAT(refused(keys), HasSubstr(said)) << keys.substr(0, 200);
    }
}

TEST(Mistakes, ADamagedExampleIsRefusedOrAcceptedAndNothingElse) {
    std::mt19937 random(5);
    const std::vector<std::string> pieces{"",     "(", ")",  "-", "**", " xi",    "0", "1e999",
                                          "_pre", "=", "\n", ":", " t", "rand()", ",", " not "};
    int refusals = 0;
    for (const char* name : {"stdp.toml", "hodgkin-huxley.toml", "f-i-curve.toml"}) {
        const std::string whole = read_file(example(name), 1);
        for (int trial = 0; trial < 700; ++trial) {
            const std::string text =
                std::string(whole).replace(random() % whole.size(), random() % 4, pieces[random() % pieces.size()]);
            try {
                const study::NetworkStudy study = parse_network(text, "n.toml");
                network::build(study.model, 1 << 26);
            } catch (const InputError&) {
                ++refusals;
            }
        }
    }
    EXPECT_GT(refusals, 1000);
    EXPECT_LT(refusals, 2000);
}

}  // namespace
}  // namespace concord::test
