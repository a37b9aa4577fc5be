#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/commands/devices_in_use.hpp"
#include "app/devices/all_devices.hpp"
#include "core/base/text.hpp"
#include "core/platform/files.hpp"
#include "core/study/runtime/kinds.hpp"
#include "core/verify/plan.hpp"
#include "core/verify/report.hpp"

namespace concord::app {
namespace {

namespace fs = std::filesystem;
using verify::Status;

/// Before the suite takes its minutes.
void check_outputs(const VerifyOptions& options) {
    for (const std::string& output : {options.csv, options.report}) {
        refuse_folder(output);
        for (const std::string& model : options.models) {
            if (would_replace(output, model))
                throw InputError({output}, "this is a model to check, and would be replaced; name another file");
        }
    }
    if (const fs::path table = write_target(options.csv); !table.empty() && table == write_target(options.report)) {
        throw InputError({options.csv}, "--csv and --report need a file each");
    }
}

verify::Plan plan_of(const VerifyOptions& options) {
    verify::Plan plan{.device = options.device.id,
                      .precision = device::precision_named(options.device.precision),
                      .models = options.models,
                      .parts = options.parts,
                      .is_quick = options.is_quick,
                      .sets = options.sets,
                      .seed = options.seed,
                      .timeout = options.timeout.value_or(verify::default_timeout),
                      .threads = options.device.threads};
    if (options.study.empty()) {
        if (!options.overrides.empty()) throw InputError("--set changes a study; name one, as in: verify study.toml");
        return plan;
    }
    if (!options.models.empty() || !options.parts.empty())
        throw InputError("--models and --parts narrow the suite, and a study takes its place; give one or the other");
    const auto study = study::load_study(options.study, options.overrides);
    print_warnings(study->warnings);
    for (const std::string& output : {options.csv, options.report}) study::refuse_to_overwrite_input(*study, output);
    study->add_to(plan);
    for (const std::string& change : options.overrides)
        plan.study_arguments.insert(plan.study_arguments.end(), {"--set", change});
    return plan;
}

void print_counts(const verify::Findings& findings) {
    std::vector<std::string> parts;
    for (const verify::Row& row : findings.rows) {
        if (std::count(parts.begin(), parts.end(), row.part) == 0) parts.push_back(row.part);
    }
    std::vector<std::vector<std::string>> table{{"part", "passed", "failed", "skipped"}};
    for (const std::string& part : parts) {
        table.push_back({part});
        for (const Status status : {Status::Pass, Status::Fail, Status::Skip}) {
            table.back().push_back(
                std::to_string(std::count_if(findings.rows.begin(), findings.rows.end(),
                                             [&](auto& row) { return row.part == part && row.status == status; })));
        }
    }
    fmt::print("{} ({}) against {}, in {:.1f} s\n\n", findings.device.id,
               findings.device.name.empty() ? "not opened" : findings.device.name, findings.reference.id,
               findings.seconds);
    print_table(table);
    fmt::print("\n");
}

void print_verdicts(const verify::Plan& plan, const verify::Findings& findings) {
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    try {
        verdicts.store(plan, findings);
    } catch (const ComputeError& error) {
        print_warnings({std::string("the verdict was not stored: ") + error.what()});
    }
    for (const device::Precision precision : findings.precisions) {
        const bool has_failed = std::any_of(findings.rows.begin(), findings.rows.end(), [&](const verify::Row& row) {
            return row.precision == precision && row.status == Status::Fail;
        });
        fmt::print("{} precision: {}\n", to_string(precision),
                   has_failed ? "diverges" : (findings.is_complete() ? "agrees" : "not completed"));
        if (!has_failed && plan.gives_verdict() && plan.is_quick &&
            verdicts.find(findings.device, precision).needs_whole_suite) {
            print_warnings(
                {"the device failed cases that the quick suite leaves out, so its verdict stays 'diverges' "
                 "until it passes the whole suite"});
        }
    }
    if (!plan.gives_verdict()) fmt::print("Only the whole suite, or --quick, stores a verdict.\n");
    if (const auto models = verify::models_needing_double(findings); !models.empty())
        print_warnings({"single precision cannot serve " + join(models, ", ") + " on any device; use double"});
}

}  // namespace

int verify_command(const VerifyOptions& options) {
    require_named_device(options.device);
    check_outputs(options);
    const verify::Plan plan = plan_of(options);
    verify::Findings findings;
    {
        ProgressLine progress;
        std::size_t failures = 0;
        findings = verify::run_suite(plan, all_devices(), &catch_interrupt(), [&](const auto& rows, double part_done) {
            failures += std::count_if(rows.begin(), rows.end(), [](auto& row) { return row.status == Status::Fail; });
            progress.show(fmt::format("testing: {:.0f}%, {} failed", 100 * part_done, failures));
        });
    }
    print_counts(findings);
    print_verdicts(plan, findings);
    std::fflush(stdout);
    for (const std::string& line : verify::failure_summary(findings)) fmt::print(stderr, "failed: {}\n", line);

    FileBatch batch;
    if (!options.csv.empty()) batch.add(options.csv, verify::findings_csv(findings.rows));
    if (!options.report.empty()) batch.add(options.report, verify::findings_report(plan, findings));
    batch.commit();
    if (findings.count(Status::Fail) > 0) return diverged_status;
    verify::require_complete(findings);
    return 0;
}

}  // namespace concord::app
