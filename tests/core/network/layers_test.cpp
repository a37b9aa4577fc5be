// Layers on every device, against closed forms.
#include <fmt/core.h>

#include "core/io/arrays/npy.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulated.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using Row = std::vector<double>;

/// Steps of 1 ms. The layer `in` shows the frames, one a step, and `m` records A of the layer `out`.
study::NetworkStudy layer_study(const Scratch& folder, int steps, const arrays::Shape& shape, const Row& frames,
                                const std::string& tables, int batch = 1) {
    const auto file =
        folder.write("frames.npy", io::npy_header(arrays::Type::Float64, shape, false) +
                                       std::string(reinterpret_cast<const char*>(frames.data()), 8 * frames.size()));
    return network_study(
        fmt::format("{}*ms", steps),
        fmt::format("dt = '1*ms'\nbatch = {}\n[monitors.m]\nkind = 'state'\nsource = 'out'\nvariables = ['A']\n"
                    "[layers.in]\nkind = 'input'\nshape = [{}, {}, {}]\nperiod = 1\nfile = '{}'\n{}",
                    batch, shape[1], shape[2], shape[3], file.string(), tables));
}

constexpr const char* copying = "\n[connections.c]\nkind = 'identity'\nsource = 'in'\ntarget = 'out'\n";
constexpr const char* one_neuron = "[layers.out]\nshape = [1, 1, 1]\nphase = 1\n";

class Layers : public OnDevices {
protected:
    Simulated run(int steps, const arrays::Shape& shape, const Row& frames, const std::string& tables,
                  int batch = 1) const {
        return {layer_study(folder_, steps, shape, frames, tables, batch), device(), precision()};
    }
    Row trace(int steps, const Row& frames, const std::string& tables) const {
        return run(steps, {std::ssize(frames), 1, 1, 1}, frames, tables).records.at("m.A");
    }
    static auto near(const Row& expected) { return Pointwise(DoubleNear(by_precision(1e-5, 1e-12)), expected); }

private:
    Scratch folder_;
};
INSTANTIATE_TEST_SUITE_P(, Layers, all_targets(), target_name);

TEST_P(Layers, ABatchGoesRoundTheFramesAndSeesThemOnlyAfterTheirPhase) {
    const auto shown = [&](int phase) {
        return run(3, {3, 1, 1, 1}, {1, 2, 3},
                   fmt::format("[layers.out]\nkind = 'linear'\nshape = [1, 1, 1]\nphase = {}{}", phase, copying), 2)
            .records.at("m.A");
    };
    EXPECT_THAT(shown(1), ElementsAre(1, 2, 3, 1, 2, 3));
    EXPECT_THAT(shown(0), ElementsAre(1, 2, 1, 2, 3, 1));
}

TEST_P(Layers, EachArborHasItsOwnDelayAndWeights) {
    // The first frame is also the initial activity, and before it lies 0.
    EXPECT_THAT(trace(5, {1, 2, 3, 4, 5},
                      one_neuron + std::string("kind = 'linear'\n[connections.c]\nsource = 'in'\ntarget = 'out'\n"
                                               "patch = [1, 1]\ndelays = [0, 1, 3]\nweights = '10**arbor'")),
                near({11, 12, 123, 134, 245}));
}

TEST_P(Layers, AThresholdRampsOverItsWidth) {
    EXPECT_THAT(trace(5, {-3, 0.99, 1.5, 3, 4},
                      one_neuron + std::string("kind = 'linear'\nthreshold = 1\nwidth = 2\nshift = 0.5") + copying),
                near({0, 0, 0.625, 2.5, 3.5}));
}

TEST_P(Layers, AnLcaNeuronRelaxesBelowItsThresholdAndAnEquationDoesTheSame) {
    const Row expected{2 - 1.5 * std::exp(-0.25), 2 - 1.5 * std::exp(-0.5), 2 - 1.5 * std::exp(-0.75)};
    const std::string potential =
        "[monitors.v]\nkind = 'state'\nsource = 'out'\nvariables = ['V']\n" + std::string(one_neuron);
    const Simulated lca =
        run(3, {1, 1, 1, 1}, {2}, potential + "kind = 'lca'\ntau = '4*ms'\nthreshold = 9\ninitial = 0.5" + copying);
    EXPECT_THAT(lca.records.at("v.V"), near(expected));
    EXPECT_THAT(lca.records.at("m.A"), ElementsAre(0, 0, 0));
    EXPECT_THAT(
        trace(
            3, {2},
            one_neuron +
                std::string(
                    "kind = 'equations'\ninitial = 0.5\nequations = '''dV/dt = (input - V)/(4*ms) : 1\nA = -V : 1'''") +
                copying),
        near({-expected[0], -expected[1], -expected[2]}));
}

TEST_P(Layers, ASpikingLayerIsOneAtASpikeAndDrivesSynapses) {
    const Simulated done =
        run(7, {1, 1, 1, 1}, {0.4},
            one_neuron +
                std::string(
                    "kind = 'equations'\nequations = 'dV/dt = input/ms : 1'\nthreshold = 'V > 1'\nreset = 'V = 0'") +
                copying +
                "[groups.G]\nsize = 1\nequations = 'n : 1'\n[synapses.S]\nsource = 'out'\ntarget = 'G'\non_pre = 'n += "
                "1'\nconnect = {}\n"
                "[monitors.s]\nkind = 'spikes'\nsource = 'out'\n[monitors.g]\nkind = 'state'\nsource = 'G'\nvariables "
                "= ['n']");
    EXPECT_THAT(done.records.at("m.A"), ElementsAre(0, 0, 1, 0, 0, 1, 0));
    EXPECT_THAT(done.spikes("s"), ElementsAre(std::pair{2, 0}, std::pair{5, 0}));
    EXPECT_THAT(done.records.at("g.n"), ElementsAre(0, 0, 0, 1, 1, 1, 2));
}

TEST_P(Layers, APoolReducesEachBlockOfEachFeature) {
    const Row frame{1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 9, -8};
    const auto pooled = [&](const std::string& operation) {
        return run(1, {1, 2, 4, 2}, frame,
                   "[layers.out]\nkind = 'linear'\nshape = [1, 2, 2]\n[connections.c]\nkind = 'pool'\nsource = "
                   "'in'\ntarget = 'out'\noperation = '" +
                       operation + "'")
            .last("m.A");
    };
    EXPECT_THAT(pooled("max"), ElementsAre(6, -1, 9, -3));
    EXPECT_THAT(pooled("sum"), ElementsAre(14, -14, 23, -22));
    EXPECT_THAT(pooled("mean"), ElementsAre(3.5, -3.5, 5.75, -5.5));
}

TEST_P(Layers, LearningHasMomentumAndIsDeliveredFromTheNextStep) {
    // w = 1, 1 + 0.5·0.1·2·2, and then that + 0.5·0.1·2·2.4 + 0.5·0.2.
    EXPECT_THAT(
        trace(
            6, {2},
            one_neuron + std::string("kind = 'linear'\n[connections.c]\nsource = 'in'\ntarget = 'out'\npatch = [1, 1]\n"
                                     "weights = 1\nlearning = { rate = 0.1, period = 2, momentum = 0.5 }")),
        near({2, 2, 2.4, 2.4, 3.08, 3.08}));
}

TEST_P(Layers, NormalizingTakesAllArborsTogetherAtTheStartAndAfterLearning) {
    for (const auto& [rule, size] : std::map<std::string, double (*)(double, double)>{
             {"l2", [](double a, double b) { return std::hypot(a, b); }},
             {"sum", [](double a, double b) { return a + b; }},
             {"max", [](double a, double b) { return std::max(a, b); }}}) {
        const Simulated done = run(
            1, {1, 1, 1, 1}, {1},
            one_neuron +
                ("kind = 'linear'\n[connections.c]\nsource = 'in'\ntarget = 'out'\npatch = [1, 1]\ndelays = [0, 5]\n"
                 "weights = '3 + arbor'\nstrength = 2\nlearning = { rate = 1 }\nnormalize = '" +
                 rule + "'\n[monitors.w]\nkind = 'state'\nsource = 'c'\nvariables = ['weights']"));
        const double first = 6 / size(3, 4);
        const double second = 8 / size(3, 4);
        EXPECT_THAT(done.last("m.A"), near({first})) << rule;
        EXPECT_THAT(done.last("w.weights"),
                    near({4 * first / size(2 * first, second), 2 * second / size(2 * first, second)}))
            << rule;
    }
}

TEST_P(Layers, SparsityAndErrorAreRecordedAtTheEndOfTheirOwnSteps) {
    Row frames(3 * 700);
    std::fill_n(frames.begin() + 700, 175, 1);
    std::fill_n(frames.begin(), 70, -2);
    const Simulated done =
        run(5, {3, 7, 100, 1}, frames,
            "[layers.out]\nkind = 'linear'\nshape = [7, 100, 1]\nphase = 1" + std::string(copying) +
                "[connections.d]\nsource = 'in'\ntarget = 'out'\nchannel = 'inhibit'\npatch = [1, 1]\nweights = 0.75\n"
                "[monitors.s]\nkind = 'state'\nsource = 'out'\nvariables = ['active', 'error']\ndt = '2*ms'");
    EXPECT_THAT(done.records.at("s.active"), near({0.25, 0.1}));
    EXPECT_THAT(done.records.at("s.error"), near({0.25, 0.25}));
}

/// The CPU, with memory of its own as a GPU has. It keeps what it is sent.
class RemoteCpu : public device::Device {
public:
    RemoteCpu() : Device(1, {.block_sizes = {4, 4}, .group_size = 4}) {}
    device::DeviceInfo info() const override { return {}; }
    std::shared_ptr<device::Program> compile(const kernel::Kernel& kernel) override {
        return std::make_shared<Remote>(*this, kernel);
    }

    std::vector<Row> uploads;

private:
    struct Copy : device::DeviceCopy {
        Copy(RemoteCpu& its_owner, kernel::Type type) : owner(its_owner), held(type) {}
        void reserve(std::size_t bytes) override { held.resize(bytes / held.element_bytes()); }
        void upload(std::span<const std::byte> bytes) override {
            held.assign_bytes(bytes);
            if (held.type() == kernel::Type::Float64)
                owner.uploads.emplace_back(held.read<double>().begin(), held.read<double>().end());
        }
        void download(std::span<std::byte> bytes) override {
            std::copy_n(held.on_host(false).begin(), bytes.size(), bytes.begin());
        }

        RemoteCpu& owner;
        device::Buffer held;
    };
    struct Remote : device::Program {
        Remote(RemoteCpu& its_owner, const kernel::Kernel& kernel)
            : owner(its_owner), slots(kernel.buffers), program(shared_device("reference").compile(kernel)) {}
        void enqueue(device::Grid grid, std::span<device::Buffer* const> buffers) override {
            std::vector<device::Buffer*> held(buffers.size());
            for (std::size_t k = 0; k < held.size(); ++k)
                held[k] = &buffers[k]->on_device<Copy>(slots[k].written, owner, slots[k].type).held;
            program->enqueue(grid, held);
        }

        RemoteCpu& owner;
        std::vector<kernel::BufferSlot> slots;
        std::shared_ptr<device::Program> program;
    };
};

TEST(LayerWeights, GoToADeviceOnlyWhenTheyHaveChangedAndEachArborToItsOwnPlace) {
    const Scratch folder;
    const auto made = built(layer_study(
        folder, 9, {1, 1, 1, 1}, {1},
        "[layers.out]\nkind = 'linear'\nshape = [1, 1, 2]\nphase = 1\n[connections.c]\nsource = 'in'\ntarget = 'out'\n"
        "patch = [1, 1]\ndelays = [0, 2, 4]\nweights = '(7 + f)*10**arbor'\nlearning = { rate = 0, period = 2 }"));
    RemoteCpu remote;
    network::Simulation simulation(made, remote, device::Precision::Double);
    const auto weights_sent = [&] {
        std::vector<Row> sent;
        for (const Row& upload : remote.uploads) {
            if (upload.size() > 6 && upload[0] == 7) sent.emplace_back(upload.begin(), upload.begin() + 6);
        }
        return sent;
    };
    const int weights = made->model->connections[0].weights;
    const auto activity_after = [&](int step) {
        simulation.run_until(step, [](int, std::span<const double>) {});
        simulation.values(weights);
        return simulation.values(made->model->layers[1].activity);
    };
    EXPECT_THAT(activity_after(1), ElementsAre(7, 8));
    EXPECT_THAT(activity_after(2), ElementsAre(77, 88));
    EXPECT_THAT(activity_after(6), ElementsAre(777, 888));
    EXPECT_THAT(weights_sent(), ElementsAre(Row{7, 8, 70, 80, 700, 800}));

    network::State state = simulation.state();
    state.values[weights][3] = 10;
    simulation.restore(state);
    EXPECT_THAT(activity_after(7), ElementsAre(777, 818));
    EXPECT_THAT(activity_after(9), ElementsAre(777, 818));
    EXPECT_THAT(weights_sent(), ElementsAre(testing::_, Row{7, 8, 70, 10, 700, 800}));
}

TEST(LayerWeights, ThatAreSharedDoNotGrowWithTheLayers) {
    for (const int side : {8, 512}) {
        const auto made = built(network_study(
            "1*ms", fmt::format("[layers.a]\nkind = 'linear'\nshape = [{0}, {0}, 2]\n[connections.c]\nsource = "
                                "'a'\ntarget = 'a'\npatch = [5, 5]\nweights = 1",
                                side)));
        EXPECT_EQ(made->values[made->model->connections[0].weights].size(), 2 * 5 * 5 * 2);
    }
}

TEST(LayerMistakes, NameTheFieldTheExpectedAndTheFound) {
    const Scratch folder;
    const std::string out = "[layers.out]\nkind = 'linear'\nshape = [8, 8, 1]\n";
    const std::string ends = "[connections.c]\nsource = 'in'\ntarget = 'out'\n";
    const std::string patches = out + ends + "weights = 1\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {patches + "patch = [5, 4]",
         "connections.c.patch: from 4 rows to 8, a patch's rows must be a multiple of 2, not 5; the nearest: 4 or 6"},
        {patches + "patch = [4, 4]", "must be odd, not 4; the nearest: 3 or 5"},
        {patches + "patch = [0, 1]", "connections.c.patch: expected rows and columns"},
        {patches + "patch = [1000000, 999999]", "the limit is 1000000000"},
        {patches + "patch = [2, 1]\ndelays = [0.5]", "connections.c.delays: a delay is a whole number"},
        {patches + "patch = [2, 1]\ndelays = [1e12]", "shorten it"},
        {patches + "patch = [2, 1]\nstrength = 2", "`normalize`"},
        {patches + "patch = [2, 1]\nlearning = { rate = 1, momentum = 1 }", "learning.momentum"},
        {patches + "patch = [2, 1]\n[connections.t]\nkind = 'transpose'\nof = 'c'\nsource = 'out'\ntarget = 'out'",
         "goes from [8, 8, 1] to [4, 8, 1], but this goes from [8, 8, 1] to [8, 8, 1]"},
        {patches + "patch = [2, 1]\ndelays = [0, 1]\n[connections.t]\nkind = 'clone'\nof = 'c'\nsource = 'in'\ntarget "
                   "= 'out'",
         "c has 2 arbor(s)"},
        {out + ends + "patch = [2, 1]\nweights = 'z'", "connections.c.weights"},
        {out + ends + "patch = [2, 1]\nweights = '" + (folder / "frames.npy").string() + "'",
         "has the shape (1, 4, 8, 1), but this connection needs (1, 1, 1, 1, 2, 1, 1)"},
        {out + ends + "patch = [2, 1]\nweights = 'w.txt'", "must end in .npy or .pvp"},
        {"[layers.out]\nkind = 'input'\nshape = [1, 1, 1]\nfile = 'nowhere'", "no such file or folder"},
        {out + ends + "kind = 'identity'", "[4, 8, 1], and this has [8, 8, 1]"},
        {out + ends + "kind = 'pool'\noperation = 'max'", "divide"},
        {out + "[connections.c]\nkind = 'identity'\nsource = 'in'\ntarget = 'in'", "an input layer"},
        {out + "[connections.c]\nkind = 'identity'\nsource = 'im'\ntarget = 'out'", "unknown layer 'im'"},
        {"[layers.out]\nkind = 'linear'\nshape = [12, 8, 1]\n" + ends + "weights = 1\npatch = [3, 3]",
         "the nearest for the target: 8 or 16"},
        {"[layers.out]\nkind = 'linear'\nshape = [1000000, 1000000, 1]", "the limit is"},
        {"[layers.out]\nkind = 'equations'\nshape = [1, 1, 1]\nequations = 'V : 1'", "needs an activity"},
        {out + "shift = 1", "needs a threshold"},
        {out + "[monitors.n]\nkind = 'state'\nsource = 'out'\nvariables = ['V']\ndt = '1.5*ms'",
         "a multiple of 0.001 s"},
        {out + "[monitors.out]\nkind = 'state'\nsource = 'out'\nvariables = ['A']",
         "out.A.npy would be written twice"}};
    for (const auto& bad : cases)
        EXPECT_THAT(refusal([&] { layer_study(folder, 1, {1, 4, 8, 1}, Row(32), bad.first); }), HasSubstr(bad.second));
    EXPECT_THAT(refusal([&] { built(layer_study(folder, 1, {2, 1, 1, 1}, {0, NAN}, out)); }), HasSubstr("value 1 of"));
}

}  // namespace
}  // namespace concord::test
