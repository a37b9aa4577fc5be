#include "ui/network/forms.hpp"

#include "core/base/text.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using study::Spelling;
using Kind = study::NetworkPart::Kind;

struct Row {
    const char* label;
    /// Dotted, from the part's table.
    const char* key;
    const char* hint = "";
    Spelling spelling = Spelling::Value;
};

constexpr Row size{"Size", "size"};
constexpr Row source{"Source", "source", "a group, or part of one: P[:100]"};
constexpr Row target{"Target", "target", "a group, or part of one: P[:100]"};
constexpr Row method{"Method", "method", "the first of exact, euler and heun that suits"};
constexpr Row initial{"Initial values", "initial", "all 0", Spelling::Pairs};
constexpr Row regularly{"Regularly", "regularly", R"(such as [{code = "v += mV", dt = "5*ms"}])"};

std::vector<Row> rows_of_layer(Kind kind) {
    std::vector<Row> rows{{"Shape", "shape", "[rows, columns, features]"}};
    if (kind == Kind::InputLayer) {
        rows.insert(rows.end(), {{"File", "file", "an image, a folder of images, .npy or .pvp"},
                                 {"Steps a frame", "period", "the first frames stay"}});
    } else if (kind == Kind::EquationLayer) {
        rows.insert(rows.end(), {{"Equations", "equations", "dV/dt = (input - V)/(10*ms) : 1", Spelling::Text},
                                 {"Threshold", "threshold", "no spikes; the equations define A"},
                                 {"Reset", "reset", "none", Spelling::Text},
                                 {"Refractory", "refractory", "none; a time or a condition"},
                                 method,
                                 {"Initial values", "initial", "all 0; V's, or { V = 1, w = 0.5 }"},
                                 regularly});
    } else {
        if (kind == Kind::LcaLayer) rows.push_back({"Time constant", "tau"});
        rows.insert(rows.end(), {{"Threshold", "threshold", "none: A is V"},
                                 {"Shift", "shift", "0; the threshold makes it soft"},
                                 {"Width", "width", "0"},
                                 {"Initial V", "initial", "0; a number, .npy or .pvp"}});
    }
    rows.insert(rows.end(), {{"Phase", "phase", "0; lower ones run first"}, {"Border", "border", "zero; or mirror"}});
    return rows;
}

std::vector<Row> rows_of_connection(Kind kind) {
    std::vector<Row> rows{{"Source", "source", "a layer"},
                          {"Target", "target", "a layer"},
                          {"Channel", "channel", "excite; or inhibit, or none"},
                          {"Delays", "delays", "[0]; in steps, one for each arbor"}};
    if (kind == Kind::Clone || kind == Kind::Transpose)
        rows.insert(rows.begin(), {"Of", "of", "a connection with patches"});
    if (kind == Kind::Pool) rows.push_back({"Operation", "operation", "max, sum or mean"});
    if (kind != Kind::Patches) return rows;
    rows.insert(rows.end(), {{"Patch", "patch", "[rows, columns]"},
                             {"Shared", "shared", "true"},
                             {"Weights", "weights", ".npy, .pvp, or a formula of x, y, f, f_pre, arbor"},
                             {"Normalize", "normalize", "none; or l2, sum or max"},
                             {"Strength", "strength", "1"},
                             {"Learning rate", "learning.rate", "no learning"},
                             {"Learning period", "learning.period", "1 step"},
                             {"Momentum", "learning.momentum", "0"}});
    return rows;
}

std::vector<Row> rows_of(const study::NetworkPart& part) {
    if (part.is_layer()) return rows_of_layer(part.kind);
    if (part.is_link() && part.kind != Kind::Synapses) return rows_of_connection(part.kind);
    switch (part.kind) {
        case Kind::Neurons:
            return {size,
                    {"Equations", "equations", "dv/dt = -v/(10*ms) : volt", Spelling::Text},
                    {"Threshold", "threshold", "no spikes"},
                    {"Reset", "reset", "none", Spelling::Text},
                    {"Refractory", "refractory", "none; a time or a condition"},
                    method,
                    initial,
                    regularly};
        case Kind::Poisson: return {size, {"Rates", "rates"}};
        case Kind::Generator: return {size, {"Indices", "indices"}, {"Times (s)", "times"}};
        case Kind::Synapses:
            return {source,
                    target,
                    {"Equations", "equations", "none", Spelling::Text},
                    {"On pre spike", "on_pre", "nothing", Spelling::Text},
                    {"On post spike", "on_post", "nothing", Spelling::Text},
                    {"Delay", "delay", "0*ms"},
                    {"Condition", "connect.condition", "all pairs"},
                    {"Probability", "connect.p", "1"},
                    {"Per pair", "connect.n", "1"},
                    {"Sources, i", "connect.i", "all; a list or a formula of j"},
                    {"Targets, j", "connect.j", "all; a list or a formula of i"},
                    {"Skip invalid", "connect.skip_if_invalid", "false"},
                    initial,
                    method,
                    regularly};
        case Kind::TimedArray:
            return {{"Values", "values", "a list, or else a file"},
                    {"File", "file", ".npy or .csv"},
                    {"Unit", "unit", "1"},
                    {"Time step", "dt"}};
        case Kind::PoissonInput:
            return {target, {"Variable", "variable"}, {"Inputs", "n"}, {"Rate", "rate"}, {"Weight", "weight"}};
        case Kind::StateMonitor:
            return {source,
                    {"Variables", "variables", R"(v, or ["v", "w"])"},
                    {"Record", "record", "all; a list, or a slice such as 0:100:10"},
                    {"Time step", "dt", "that of the run"}};
        default: return {source};
    }
}

}  // namespace

std::vector<FormRow> form_of(const std::optional<study::NetworkPart>& part) {
    const std::vector<Row> of_run{{"Duration", "run.duration"},
                                  {"Time step", "run.dt", "0.1*ms"},
                                  {"Seed", "run.seed", "0"},
                                  {"Batch", "run.batch", "1; copies of each layer"},
                                  {"Constants", "constants", "such as tau = 20*ms", Spelling::Pairs},
                                  {"Fit to the file", "fit.data", ".npy or .csv, in SI units"},
                                  {"Fitted monitor", "fit.monitor"},
                                  {"Fitted variable", "fit.variable", "the monitor's only one"},
                                  {"Data's error", "fit.error", "such as 0.5*mV"},
                                  {"Spike window", "fit.window", "for spike times, such as 2*ms"}};
    std::vector<FormRow> form;
    for (const Row& row : part ? rows_of(*part) : of_run) {
        FieldPath path = part ? part->path : FieldPath{};
        for (const std::string_view key : split(row.key, ".")) path.emplace_back(key);
        form.push_back({from_core(row.label), {path, row.spelling}, from_core(row.hint)});
    }
    return form;
}

QString name_of(Kind kind) {
    constexpr std::array names{"Neurons",
                               "Poisson spikes",
                               "Given spikes",
                               "Input layer",
                               "Linear layer",
                               "LCA layer",
                               "Layer with equations",
                               "Synapses",
                               "Weight patches",
                               "Clone",
                               "Transpose",
                               "Identity",
                               "Pool",
                               "Values over time",
                               "Poisson input",
                               "Spike monitor",
                               "Rate monitor",
                               "State monitor"};
    return from_core(names.at(static_cast<int>(kind)));
}

}  // namespace concord::ui
