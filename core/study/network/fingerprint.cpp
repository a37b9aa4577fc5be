#include "core/study/network/fingerprint.hpp"

#include <fmt/format.h>

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/device/kernel_cache.hpp"

namespace concord::study {
namespace {

using network::FieldValue;

std::string spelt(const FieldValue& given) {
    if (!given.text) return fmt::format("[{}]", fmt::join(given.numbers, ","));
    std::string bare;
    for (const std::string_view line : split(*given.text, "\n")) {
        std::string code(line.substr(0, line.find('#')));
        std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
        if (!code.empty()) bare += code + '\n';
    }
    return '"' + bare + '"';
}

std::string spelt(std::initializer_list<FieldValue> all) {
    std::string text;
    for (const FieldValue& given : all) text += spelt(given);
    return text;
}

std::string spelt(const network::Dynamics& dynamics) {
    std::string text = spelt({dynamics.equations, dynamics.method});
    for (const auto& [name, value] : dynamics.initial) text += name + spelt(value);
    for (const auto& [code, dt] : dynamics.regularly) text += spelt({code, dt});
    return text;
}

std::string spelt(const network::LayerText& layer) {
    const auto [rows, columns, features] = layer.extent;
    return fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(layer.kind), rows, columns, features, layer.phase,
                       layer.is_mirrored, layer.period, layer.stored.digest) +
           spelt(layer.dynamics) +
           spelt({layer.tau, layer.threshold, layer.shift, layer.width, layer.reset, layer.refractory});
}

std::string spelt(const network::ConnectionText& text) {
    return fmt::format("{} {} {} {} {} {} {}", static_cast<int>(text.kind), text.sign, text.is_shared,
                       static_cast<int>(text.normalization), text.period, static_cast<int>(text.pooling),
                       text.stored.digest) +
           spelt({text.source, text.target, text.delays, text.patch, text.weights, text.strength, text.rate,
                  text.momentum, text.of});
}

}  // namespace

Fingerprint fingerprint_of(const network::Description& description) {
    Fingerprint print;
    const auto add = [&](const std::string& table, const std::string& text) {
        print.emplace_back(table, device::content_hash(text));
    };
    add("run.dt", spelt(description.dt ? description.dt : FieldValue("0.1*ms")));
    add("run.seed", std::to_string(description.seed));
    for (const auto& [name, value] : description.constants) add("constants." + name, spelt(value));
    for (const network::GroupText& group : description.groups) {
        add("groups." + group.name,
            std::to_string(group.size) + spelt(group.dynamics) +
                spelt({group.threshold, group.reset, group.refractory, group.rates, group.indices, group.times}));
    }
    if (!description.layers.empty()) add("run.batch", std::to_string(description.batch));
    for (const network::LayerText& layer : description.layers) add("layers." + layer.name, spelt(layer));
    for (const network::ConnectionText& text : description.connections) add("connections." + text.name, spelt(text));
    for (const network::SynapsesText& set : description.synapses) {
        const network::ConnectText& rule = set.connect;
        add("synapses." + set.name,
            spelt(set.dynamics) + spelt({set.source, set.target, set.on_pre, set.on_post, set.delay, rule.condition,
                                         rule.p, rule.n, rule.i, rule.j}));
    }
    for (const network::TimedArrayText& input : description.timed_arrays) {
        const std::vector<double> values = input.values.to_vector<double>();
        const std::string bytes(as_chars(values));
        add("inputs." + input.name, arrays::describe(input.values.shape()) + spelt({input.unit, input.dt}) + bytes);
    }
    for (const network::PoissonInputText& input : description.poisson_inputs)
        add("inputs." + input.name,
            std::to_string(input.n) + spelt({input.target, input.variable, input.rate, input.weight}));
    for (const network::MonitorText& monitor : description.monitors) {
        std::string text =
            std::to_string(static_cast<int>(monitor.kind)) + spelt({monitor.source, monitor.record, monitor.dt});
        for (const FieldValue& variable : monitor.variables) text += spelt(variable);
        add("monitors." + monitor.name, text);
    }
    return print;
}

std::string describe_change(const Fingerprint& before, const Fingerprint& after) {
    const auto find = [](const Fingerprint& print, const std::string& table) {
        return std::find_if(print.begin(), print.end(), [&](const auto& entry) { return entry.first == table; });
    };
    for (const auto& [table, hash] : after) {
        const auto earlier = find(before, table);
        if (earlier == before.end()) return excerpt(table) + " is new";
        if (earlier->second != hash) return excerpt(table) + " has changed";
    }
    for (const auto& entry : before) {
        if (find(after, entry.first) == after.end()) return excerpt(entry.first) + " is gone";
    }
    return before == after ? "" : "the tables are in another order";
}

}  // namespace concord::study
