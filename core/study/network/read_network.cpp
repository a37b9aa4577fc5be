// From a network study's TOML to its description.
#include <fmt/core.h>

#include <set>

#include "core/base/text.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/io/text/number_table.hpp"
#include "core/study/document/schema.hpp"
#include "core/study/network/field_values.hpp"
#include "core/study/network/read_layers.hpp"
#include "core/study/network/read_network_fit.hpp"

namespace concord::study {
namespace {

network::Named read_constant(const Field& field) {
    if (!field.is_table()) return {field.key(), given(field)};
    check_keys(field);
    return {field.key(), given(field.require("value"))};
}

network::GroupText read_group(const Field& table) {
    const auto kind = static_cast<network::GroupKind>(check_keys(table));
    if (kind == network::GroupKind::Poisson) table.require("rates");
    if (kind == network::GroupKind::Generator) {
        for (const char* key : {"indices", "times"}) table.require(key);
    }
    return {table.key(),
            kind,
            static_cast<int>(table.require("size").whole_number(1, network::group_size_limit)),
            read_dynamics(table),
            given(table, "threshold"),
            given(table, "reset"),
            given(table, "refractory"),
            given(table, "rates"),
            given(table, "indices"),
            given(table, "times"),
            origin_of(table)};
}

network::SynapsesText read_synapses(const Field& table) {
    check_keys(table);
    const Field connect = table.require("connect");
    const std::optional<Field> skips = connect.find("skip_if_invalid");
    return {table.key(),
            given(table.require("source")),
            given(table.require("target")),
            read_dynamics(table),
            given(table, "on_pre"),
            given(table, "on_post"),
            {given(connect, "condition"), given(connect, "p"), given(connect, "n"), given(connect, "i"),
             given(connect, "j"), skips && skips->flag(), origin_of(connect)},
            given(table, "delay"),
            origin_of(table)};
}

network::MonitorText read_monitor(const Field& table) {
    check_result_name(table, "monitor");
    const auto kind = static_cast<network::MonitorKind>(check_keys(table, true));
    network::MonitorText monitor{
        .name = table.key(), .kind = kind, .source = given(table.require("source")), .origin = origin_of(table)};
    if (kind != network::MonitorKind::State) return monitor;
    monitor.dt = given(table, "dt");
    if (const Field variables = table.require("variables"); variables.is_text()) {
        monitor.variables = {given(variables)};
    } else if (!variables.is_flag() || !variables.flag()) {
        for (const Field& item : variables.items(R"(["v"])", member_limit)) monitor.variables.push_back(given(item));
        if (monitor.variables.empty()) variables.fail("name a variable, or write true for all");
    }
    if (const auto record = table.find("record")) {
        if (record->is_flag() && !record->flag())
            record->fail("this would record nothing; write true, a list of indices or a slice");
        if (!record->is_flag()) monitor.record = given(*record);
    }
    return monitor;
}

arrays::Array read_rows(const Field& values) {
    if (!values.is_list_of_lists()) {
        const std::vector<double> numbers = values.numbers();
        return arrays::Array::of(numbers, {std::ssize(numbers)});
    }
    const std::vector<Field> rows = values.items("", network::step_limit);
    const arrays::Index columns = std::ssize(rows[0].numbers());
    std::vector<double> numbers;
    for (const Field& row : rows) {
        const std::vector<double> cells = row.numbers();
        if (std::ssize(cells) != columns)
            row.fail(fmt::format("this row has {} values and the first has {}", cells.size(), columns));
        numbers.insert(numbers.end(), cells.begin(), cells.end());
    }
    return arrays::Array::of(numbers, {std::ssize(rows), columns});
}

void read_input(const Field& table, const DataFiles& data, NetworkStudy& study) {
    if (check_keys(table) == 1) {
        study.description.poisson_inputs.push_back(
            {table.key(), given(table.require("target")), given(table.require("variable")),
             static_cast<int>(table.require("n").whole_number(0, network::group_size_limit)),
             given(table.require("rate")), given(table.require("weight"))});
        return;
    }
    const std::optional<Field> file = table.find("file");
    if (file.has_value() == table.find("values").has_value())
        table.fail("give either values = [...] or file = \"...\"");
    arrays::Array values;
    if (file) {
        const std::filesystem::path& path = study.files[file->path()] = study.path.parent_path() / file->text();
        try {
            const bool is_npy = lower_case(path.extension().string()) == ".npy";
            const arrays::Array* held = data.held_array(path);
            values = held != nullptr
                         ? *held
                         : (is_npy ? io::read_npy(path, study.warnings) : io::read_number_table(path, study.warnings));
        } catch (const InputError& error) {
            file->fail(error.what());
        }
        // A copy, since the file may change while the study is open.
        values = arrays::Array::of(values.to_vector<double>(), values.shape());
    } else {
        values = read_rows(table.require("values"));
    }
    study.description.timed_arrays.push_back(
        {table.key(), values, given(table, "unit"), given(table.require("dt")), origin_of(table)});
}

void read_diagram(const Field& root, NetworkStudy& study) {
    for (const Field& section : members_of(root, "diagram")) {
        for (const Field& item : section.members()) {
            const std::vector<double> at = item.numbers();
            if (at.size() != 2 || std::abs(at[0]) > 1e6 || std::abs(at[1]) > 1e6)
                item.fail("expected a position, such as [120, 40]");
            study.positions[{section.key(), item.key()}] = {at[0], at[1]};
        }
    }
}

/// Some systems do not tell upper case from lower.
void check_result_files(const Field& root, const network::Model& model) {
    std::set<std::string> names;
    for (const std::string& file : layer_files(model)) {
        if (!names.insert(lower_case(file)).second)
            root.require("layers").fail(excerpt(file) +
                                        " would be written twice; give the parts names that differ in more than case");
    }
    for (std::size_t monitor = 0; monitor < model.monitors.size(); ++monitor) {
        for (const std::string& file : monitor_files(model, static_cast<int>(monitor))) {
            if (!names.insert(lower_case(file)).second)
                root.require("monitors")
                    .require(model.monitors[monitor].name)
                    .fail(excerpt(file) + " would be written twice; rename the monitor or the variable");
        }
    }
}

}  // namespace

std::shared_ptr<Study> NetworkStudy::read(const Field& root, const std::filesystem::path& path, DataFiles& data) {
    root.allow_only({"format", "kind", "run", "constants", "groups", "synapses", "layers", "connections", "inputs",
                     "monitors", "fit", "diagram", "plots", "figures"});
    const auto made = std::make_shared<NetworkStudy>();
    NetworkStudy& study = *made;
    study.path = path;
    network::Description& description = study.description;
    description.origin = origin_of(root);
    const Field run = root.require("run");
    check_keys(run);
    description.duration = given(run.require("duration"));
    description.dt = given(run, "dt");
    if (const auto seed = run.find("seed")) description.seed = seed->whole_number(0, (1L << 53) - 1);
    for (const Field& field : members_of(root, "constants")) description.constants.push_back(read_constant(field));
    for (const Field& table : members_of(root, "groups")) description.groups.push_back(read_group(table));
    for (const Field& table : members_of(root, "synapses")) description.synapses.push_back(read_synapses(table));
    read_layers(root, data, study);
    for (const Field& table : members_of(root, "inputs")) read_input(table, data, study);
    for (const Field& table : members_of(root, "monitors")) description.monitors.push_back(read_monitor(table));
    read_diagram(root, study);
    for (const Field& monitor : members_of(root, "plots")) {
        for (const Field& plot : monitor.members()) study.expressions[plot.path()] = plot.text();
    }
    study.model = network::compile(description);
    study.warnings.insert(study.warnings.end(), study.model->warnings.begin(), study.model->warnings.end());
    check_result_files(root, *study.model);
    study.fingerprint = fingerprint_of(description);
    try {
        study.fit = read_network_fit(root, data, study);
    } catch (const FieldError& mistake) {
        study.fit = mistake;
    }
    return made;
}

}  // namespace concord::study
