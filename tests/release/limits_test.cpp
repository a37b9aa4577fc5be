// Input past each limit of docs/limits.md is refused by a program that may have only 2 GB.
#include "core/io/arrays/npy.hpp"
#include "shell.hpp"

namespace concord::test {
namespace {

struct Excess {
    const char* name;
    /// Writes the input, and gives concord-cli's arguments.
    std::function<std::string(const Scratch&)> prepare;
    const char* message;
    int status = 2;
};

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int k = 0; k < count; ++k) all += replace_all(text, "#", std::to_string(k));
    return all;
}

auto study_with(const std::string& kind, const std::string& tables) {
    return [=](const Scratch& folder) {
        folder.write("s.toml", "format = 1\nkind = '" + kind + "'\n" + tables);
        return "run s.toml --out r";
    };
}

auto curve_with(const std::string& keys) {
    return study_with("scattering", "[datasets.a]\n" + keys);
}

auto network_with(const std::string& tables, const std::string& duration = "1*ms") {
    return study_with("network", "run.duration = '" + duration + "'\n" + tables);
}

auto model_with(const std::string& text) {
    return [=](const Scratch& folder) {
        folder.write("m.model", "format 1\n" + text);
        return curve_with("model = 'm.model'\nq = [0.1]")(folder);
    };
}

auto file_of_size(const char* name, std::size_t megabytes, const char* arguments, const std::string& start = "") {
    return [=](const Scratch& folder) {
        std::filesystem::resize_file(folder.write(name, start), megabytes << 20U);
        return arguments;
    };
}

std::vector<Excess> excesses() {
    const std::string spiking = "groups.P = { size = 100000, equations = 'v : 1', threshold = 'v > 1' }\n";
    const std::string synapses = "synapses.S = { source = 'P', target = 'P', on_pre = 'v += 1', ";
    const std::string sphere = "model = 'sphere'\n";
    return {
        {"StudySize", file_of_size("s.toml", 17, "run s.toml --out r"), "limit of 16 MB"},
        {"DataSize", file_of_size("d.dat", 257, "convert d.dat d.csv"), "limit of 256 MB"},
        {"ModelSize", file_of_size("m.model", 2, "models m.model"), "limit of 1 MB"},
        {"ArrayShape",
         file_of_size("a.npy", 1, "array a a=a.npy --out b.npy",
                      io::npy_header(arrays::Type::Float64, {1 << 21, 1 << 21}, false)),
         "elements"},
        {"NestedValues", study_with("scattering", "a = " + repeated("[", 100'000)), "depth"},
        {"NestedKeys", study_with("scattering", repeated("a.", 100'000) + "a = 1"), "100 deep"},
        {"NestedFormula", model_with("intensity = " + repeated("(", 100'000)), "200 deep"},
        {"NestedEquation",
         network_with("groups.P = { size = 1, equations = 'v = " + repeated("-", 100'000) + "1 : 1' }"), "200 deep"},
        {"Loops", model_with("intensity = sum(a = 1 to 9000, sum(b = 1 to 9000, sum(c = 1 to 9000, sin(q*a + b*c))))"),
         "too many to finish", 1},
        {"Datasets", study_with("scattering", repeated("datasets.a# = { model = 'sphere', q = [1] }\n", 1001)),
         "limit is 1000"},
        {"Points", curve_with(sphere + "q = { from = 1, to = 2, points = 5000001 }"), "5000000"},
        {"Pixels", curve_with(sphere + "detector = { qmax = 1, pixels = 2201 }"), "2200"},
        {"Distribution", curve_with(sphere + "q = [1]\nparameters = { radius_pd = 0.1, radius_pd_n = 10001 }"),
         "10000"},
        {"Grid",
         curve_with("model = 'cylinder'\nq = [1]\nparameters = { radius_pd = 0.1, radius_pd_n = 9000, length_pd = 0.1, "
                    "length_pd_n = 9000 }"),
         "limit"},
        {"Neurons", network_with("groups.P = { size = 1000000001, equations = 'v : 1' }"), "1000000000"},
        {"Memory", network_with("groups.P = { size = 900000000, equations = 'v : 1' }"), "memory"},
        {"Synapses", network_with(spiking + synapses + "connect = {} }"), "synapses"},
        {"Delay", network_with(spiking + synapses + "connect = { j = 'i' }, delay = '101*second' }"), "delay"},
        {"Steps", network_with(spiking, "1e6*second"), "steps"},
        {"Layer", network_with("layers.L = { kind = 'linear', shape = [30000, 30000, 30] }"), "limit"},
        {"Batch",
         [](const Scratch& /*folder*/) {
             const std::string values = "=[" + repeated("#, ", 400) + "]";
             return "run rods.toml --out r --sweep 'datasets.rods.parameters.sld" + values +
                    "' --sweep 'datasets.rods.parameters.scale" + values + "'";
         },
         "100000"},
    };
}

class Limits : public Shell, public testing::WithParamInterface<Excess> {};
INSTANTIATE_TEST_SUITE_P(, Limits, testing::ValuesIn(excesses()), [](const auto& named) { return named.param.name; });

TEST_P(Limits, IsRefusedWithItsLimit) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    // A sanitizer reserves terabytes.
    const std::string cap;
    if (std::string_view(GetParam().name) == "Memory") GTEST_SKIP();
#else
    const std::string cap = "ulimit -v 2097152 && ";
#endif
    EXPECT_EQ(shell(cap + "\"$cli\" " + GetParam().prepare(folder)), GetParam().status);
    EXPECT_THAT(err(), HasSubstr(GetParam().message));
}

}  // namespace
}  // namespace concord::test
