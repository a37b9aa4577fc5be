#include "core/verify/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/io/text/csv.hpp"
#include "core/platform/system.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::verify {
namespace {

std::string number_cell(double number) {
    return std::isnan(number) ? "" : fmt::format("{}", number);
}

void add_once(std::vector<std::string>& words, const std::string& word) {
    if (std::count(words.begin(), words.end(), word) == 0) words.push_back(word);
}

std::string subject_of(const Row& row) {
    return row.model.empty() ? row.name : row.model;
}

std::string summary_of(const std::vector<const Row*>& failures) {
    std::vector<std::string> precisions;
    std::vector<std::string> parameters;
    const Row* telling = failures[0];
    for (const Row* row : failures) {
        add_once(precisions, to_string(row->precision));
        if (!row->blames_parameter) continue;
        if (parameters.empty()) telling = row;
        add_once(parameters, row->parameter);
    }
    return fmt::format("{}{}: {} ({} {} in {} precision)", subject_of(*telling),
                       parameters.empty() ? "" : ", parameter " + join(parameters, " or "), telling->note,
                       failures.size(), failures.size() == 1 ? "failure" : "failures", join(precisions, " and "));
}

std::string shell_word(const std::string& word) {
    const bool is_plain = std::all_of(word.begin(), word.end(), [](char c) {
        return is_letter(c) || is_digit(c) || std::string_view("_-./:@=").find(c) != std::string_view::npos;
    });
    return is_plain && !word.empty() ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string repeating_command(const Plan& plan, const Findings& findings, const Row& row) {
    std::vector<std::string> words{"concord-cli", "verify"};
    words.insert(words.end(), plan.study_arguments.begin(), plan.study_arguments.end());
    words.insert(words.end(), {"--device", findings.device.id, "--precision", to_string(row.precision)});
    if (!plan.is_of_study()) {
        words.insert(words.end(), {"--parts", row.part, "--seed", std::to_string(plan.seed)});
        if (!row.model.empty()) words.insert(words.end(), {"--models", row.model});
        if (row.part == "random" && plan.sets) words.insert(words.end(), {"--sets", std::to_string(*plan.sets)});
    }
    if (plan.timeout != default_timeout) words.insert(words.end(), {"--timeout", fmt::format("{}", plan.timeout)});
    for (std::string& word : words) word = shell_word(word);
    return join(words, " ");
}

std::string failure_entry(const Plan& plan, const Findings& findings, const Row& row) {
    std::vector<std::string> heading;
    for (const std::string& word :
         {row.part, row.model, row.name, row.dimension, to_string(row.precision), row.parameter}) {
        if (!word.empty()) heading.push_back(word);
    }
    std::string text = fmt::format("\n{}\n  {}\n", join(heading, " / "), row.note);
    if (!std::isnan(row.error)) text += fmt::format("  error {:.3g}, tolerance {:.3g}\n", row.error, row.tolerance);
    if (!row.values.empty()) text += fmt::format("  parameters: {}\n", row.values);
    return text + fmt::format("  repeat with: {}\n", repeating_command(plan, findings, row));
}

}  // namespace

std::string findings_csv(const std::vector<Row>& rows) {
    std::string text = "part,model,case,dimension,precision,parameter,error,tolerance,status\n";
    for (const Row& row : rows) {
        text += fmt::format("{},{},{},{},{},{},{},{},{}\n", row.part, io::text_cell(row.model), io::text_cell(row.name),
                            row.dimension, to_string(row.precision), io::text_cell(row.parameter),
                            number_cell(row.error), number_cell(row.tolerance), to_string(row.status));
    }
    return text;
}

std::vector<std::string> failure_summary(const Findings& findings) {
    std::vector<std::vector<const Row*>> groups;
    for (const Row& row : findings.rows) {
        if (row.status != Status::Fail) continue;
        const auto group = std::find_if(groups.begin(), groups.end(),
                                        [&](const auto& rows) { return subject_of(*rows[0]) == subject_of(row); });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&row);
    }
    std::vector<std::string> lines(groups.size());
    std::transform(groups.begin(), groups.end(), lines.begin(), summary_of);
    return lines;
}

std::string findings_report(const Plan& plan, const Findings& findings) {
    const device::DeviceInfo& device = findings.device;
    std::string scope = plan.is_quick ? "quick" : "whole";
    if (!plan.gives_verdict()) scope = plan.is_of_study() ? "a study" : "narrowed";
    std::string text = fmt::format("Concord {} device report\n\n", CONCORD_VERSION);
    const auto add = [&](std::string_view name, const std::string& value) {
        text += fmt::format("{:10}{}\n", name, value);
    };
    add("system", system_name());
    add("platform", device.platform.empty() ? "Concord" : device.platform);
    add("device", fmt::format("{}, {}{}", device.id, device.name,
                              device.memory_bytes > 0 ? ", " + describe_bytes(device.memory_bytes) : ""));
    add("driver", device.driver);
    add("judge", fmt::format("{}, {}, in double precision", findings.reference.name, findings.reference.driver));
    add("suite", fmt::format("{}, seed {}{}", scope, plan.seed, findings.is_complete() ? "" : ", not completed"));
    add("cases", fmt::format("{} passed, {} failed, {} skipped", findings.count(Status::Pass),
                             findings.count(Status::Fail), findings.count(Status::Skip)));
    for (const Speed& speed : findings.speeds) {
        add("speed", fmt::format("{:.3g} cylinder amplitudes a second in {} precision; the judge {:.3g}", speed.device,
                                 to_string(speed.precision), speed.reference));
    }
    if (const auto models = models_needing_double(findings); !models.empty())
        text += fmt::format("\nSingle precision cannot serve: {}\n", join(models, ", "));
    if (findings.count(Status::Fail) == 0) return text;

    text += "\nSummary\n\n";
    for (const std::string& line : failure_summary(findings)) text += line + "\n";
    text += "\nFailures\n";
    for (const Row& row : findings.rows) {
        if (row.status == Status::Fail) text += failure_entry(plan, findings, row);
    }
    return text;
}

}  // namespace concord::verify
