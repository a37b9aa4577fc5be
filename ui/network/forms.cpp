#include "ui/network/forms.hpp"

#include <QCoreApplication>

#include "core/base/text.hpp"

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

std::vector<Row> rows_of(Kind kind) {
    switch (kind) {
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

QString translated(const char* text) {
    return QCoreApplication::translate("forms", text);
}

}  // namespace

std::vector<FormRow> form_of(const std::optional<study::NetworkPart>& part) {
    const std::vector<Row> of_run{{"Duration", "run.duration"},
                                  {"Time step", "run.dt", "0.1*ms"},
                                  {"Seed", "run.seed", "0"},
                                  {"Constants", "constants", "such as tau = 20*ms", Spelling::Pairs}};
    std::vector<FormRow> form;
    for (const Row& row : part ? rows_of(part->kind) : of_run) {
        FieldPath path = part ? part->path : FieldPath{};
        for (const std::string_view key : split(row.key, ".")) path.emplace_back(key);
        form.push_back({translated(row.label), {path, row.spelling}, translated(row.hint)});
    }
    return form;
}

QString name_of(Kind kind) {
    constexpr std::array names{"Neurons",       "Poisson spikes", "Given spikes", "Synapses",     "Values over time",
                               "Poisson input", "Spike monitor",  "Rate monitor", "State monitor"};
    return translated(names.at(static_cast<int>(kind)));
}

}  // namespace concord::ui
