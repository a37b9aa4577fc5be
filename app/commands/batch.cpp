#include <fmt/core.h>

#include "app/commands/console.hpp"
#include "app/commands/mpi_job.hpp"
#include "app/commands/opened_target.hpp"
#include "app/commands/study_command.hpp"
#include "core/base/text.hpp"
#include "core/study/batch/ranks.hpp"
#include "core/study/load.hpp"

namespace concord::app {
namespace {

using ItemStatus = study::ItemOutcome::Status;

constexpr std::size_t printed_failure_limit = 10;

study::Batch read_batch(const StudyOptions& options, const std::optional<study::FitOptions>& fit) {
    study::Batch batch{options.study, study::read_study_text(options.study), options.overrides, fit,
                       options.is_chained};
    for (const std::string& argument : options.each)
        batch.series.push_back(study::read_series(argument, options.study));
    for (const std::string& argument : options.sweeps) batch.sweeps.push_back(study::read_sweep(argument));
    batch.folder = options.out;
    return batch;
}

DeviceOptions chosen_for_batch(DeviceOptions options, const study::Batch& batch) {
    if (options.id != study::automatic_device) return options;
    for (const study::Item& item : study::list_items(batch)) {
        try {
            return chosen_for(options, {study::study_of(batch, item), study::expected_repeats(batch)});
        } catch (const InputError&) {
            // Its row of the table will say why.
        }
    }
    options.id = DeviceOptions().id;
    return options;
}

int report(const study::Batch& batch, const study::Ledger& ledger) {
    std::vector<std::string> counts;
    for (const ItemStatus status : {ItemStatus::Done, ItemStatus::Converged, ItemStatus::NotConverged,
                                    ItemStatus::Diverges, ItemStatus::Failed, ItemStatus::Waiting}) {
        if (ledger.count(status) > 0) counts.push_back(fmt::format("{} {}", ledger.count(status), to_string(status)));
    }
    fmt::print("{} item(s): {}{}\nWrote {}\n", ledger.items().size(), join(counts, ", "),
               ledger.reused() > 0 ? fmt::format("; {} were already done", ledger.reused()) : "",
               (batch.folder / "table.csv").string());
    if (ledger.count(ItemStatus::Waiting) > 0) fmt::print(stderr, "stopped; the same command goes on from here\n");
    if (ledger.count(ItemStatus::Diverges) > 0) return diverged_status;
    return ledger.count(ItemStatus::Failed) + ledger.count(ItemStatus::Waiting) > 0 ? 1 : 0;
}

int lead(const study::Batch& batch, Messenger* job, const study::Target& target, const Control& control) {
    std::optional<ProgressLine> progress(std::in_place);
    std::size_t finished = 0;
    std::vector<std::string> failures;
    study::Ledger ledger(batch, [&](const study::Item& item, const study::ItemOutcome& outcome) {
        progress->show(fmt::format("{} item(s) done", ++finished));
        if ((outcome.status == ItemStatus::Failed || outcome.status == ItemStatus::Diverges) &&
            failures.size() < printed_failure_limit)
            failures.push_back(item.folder + ": " + outcome.note);
    });
    job != nullptr ? lead_ranks(batch, ledger, *job, target, control)
                   : work_through(batch, ledger, ledger.items().size(), target, control);
    progress.reset();
    print_warnings(failures);
    ledger.write_table();
    return report(batch, ledger);
}

}  // namespace

int batch_command(const StudyOptions& options, const std::optional<study::FitOptions>& fit) {
    const study::Batch batch = read_batch(options, fit);
    const std::unique_ptr<Messenger> job = join_job();
    try {
        const Control control{&catch_interrupt()};
        // The driver has a process of its own, which can be started afresh after an error that would outlast its item.
        const OpenedTarget opened(
            chosen_for_batch(job ? share_of_machine(options.device, *job) : options.device, batch),
            !options.skips_spot_check, control.stop);
        const study::Target target = opened.target();
        if (!job || job->rank() == 0) return lead(batch, job.get(), target, control);
        follow_rank_zero(batch, *job, target, control);
        return 0;
    } catch (const std::exception& error) {
        if (!job) throw;
        fmt::print(stderr, "error: rank {}: {}\n", job->rank(), error.what());
        job->abort(exit_status(error));
        throw;
    }
}

}  // namespace concord::app
