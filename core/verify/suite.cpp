#include "core/verify/suite.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "core/base/stopwatch.hpp"
#include "core/device/isolated/isolated_device.hpp"
#include "core/verify/speed.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::verify {
namespace {

using device::IsolatedDevice;
using device::Precision;

/// A batch's cases share their kernels, so after this many hangs the rest would only wait in vain.
constexpr int hang_limit = 2;
/// Each process has a context of its own on the card.
constexpr std::uint64_t bytes_for_process = 1ULL << 31U;
constexpr std::size_t process_limit = 16;

struct SuiteJob {
    const Batch* batch;
    Precision precision;
    std::vector<Row> rows;
};

std::vector<Row> with_note(Row row, Status status, const std::string& note) {
    row.status = status;
    row.note = note;
    return {std::move(row)};
}

/// Hands out jobs to any number of threads.
class Runner {
public:
    Runner(std::vector<SuiteJob>& jobs, const std::atomic<bool>* stop, const RowWatcher& on_rows)
        : jobs_(jobs), control_{stop}, on_rows_(on_rows) {
        for (const SuiteJob& job : jobs) cases_ += static_cast<double>(job.batch->size());
    }

    bool lacked_memory() const { return lacked_memory_; }

    void work(IsolatedDevice& device, device::Device& reference) {
        Verdicts::of_user().apply_settings(device);
        try {
            for (std::size_t j = next_++; j < jobs_.size(); j = next_++) {
                const DevicePair devices{device, reference, jobs_[j].precision, control_,
                                         [&] { device.restart_clock(); }};
                int hangs = 0;
                for (const Case& one : *jobs_[j].batch) note(jobs_[j], run_case(one, devices, hangs));
            }
        } catch (const Stopped&) {
            // The rows so far stand.
        }
    }

private:
    std::vector<Row> run_case(const Case& one, const DevicePair& devices, int& hangs) {
        control_.throw_if_stopped();
        Row label = one.label;
        label.precision = devices.precision;
        if (hangs == hang_limit) return with_note(label, Status::Skip, "the driver keeps hanging on these kernels");
        try {
            devices.restart_clock();
            return one.run(devices, label);
        } catch (const CannotCompare& error) {
            return with_note(label, Status::Skip, std::string("the CPU cannot compute this either: ") + error.what());
        } catch (const OutOfMemory& error) {
            lacked_memory_ = true;
            return with_note(label, Status::Skip, error.what());
        } catch (const ComputeError& error) {
            const auto* lost = dynamic_cast<const DeviceLost*>(&error);
            if (lost != nullptr && lost->has_hung()) ++hangs;
            return with_note(label, Status::Fail, error.what());
        }
    }

    void note(SuiteJob& job, const std::vector<Row>& rows) {
        job.rows.insert(job.rows.end(), rows.begin(), rows.end());
        const std::lock_guard lock(mutex_);
        ++done_;
        if (on_rows_) on_rows_(rows, done_ / cases_);
    }

    std::vector<SuiteJob>& jobs_;
    Control control_;
    const RowWatcher& on_rows_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> lacked_memory_ = false;
    std::mutex mutex_;
    double cases_ = 0;
    double done_ = 0;
};

std::vector<Speed> measure_speeds(IsolatedDevice& device, device::Device& reference, const Findings& findings,
                                  const Control& control) {
    std::vector<Speed> speeds;
    try {
        for (const Precision precision : findings.precisions) {
            device.restart_clock();
            speeds.push_back(
                {precision, measure_speed(device, precision, control), measure_speed(reference, precision, control)});
        }
    } catch (const std::runtime_error&) {
        // Stopped or out of time: the verdict needs no speed.
    }
    return speeds;
}

void run_batches(const std::vector<Batch>& batches, const Plan& plan, const device::DeviceCatalogue& catalogue,
                 const std::atomic<bool>* stop, const RowWatcher& on_rows, Findings& findings) {
    const Timeout timeout{plan.timeout, 0, stop};
    const std::unique_ptr<device::Device> reference = catalogue.open_reference_device(plan.device, plan.threads);
    findings.reference = reference->info();
    IsolatedDevice device(catalogue.server, plan.device, plan.threads, timeout);
    findings.device = device.info();
    findings.precisions =
        plan.precision ? std::vector{findings.device.choose(plan.precision)} : findings.device.precisions();

    std::vector<SuiteJob> jobs;
    for (const Batch& batch : batches) {
        for (const Precision precision : findings.precisions) jobs.push_back({&batch, precision});
    }
    Runner runner(jobs, stop, on_rows);
    // Most of the time goes to the driver's compiler, which works on one core in each process.
    const auto help = [&] {
        std::optional<IsolatedDevice> other;
        try {
            other.emplace(catalogue.server, plan.device, plan.threads, timeout);
        } catch (const std::runtime_error&) {
            return;  // a card may admit only one process
        }
        runner.work(*other, *catalogue.open_reference_device(plan.device, plan.threads));
    };
    const std::size_t room =
        std::clamp<std::size_t>(findings.device.memory_bytes / bytes_for_process, 2, process_limit);
    std::vector<std::future<void>> helpers(
        std::min({jobs.size(), room, static_cast<std::size_t>(reference->workers().count())}) - 1);
    for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, help);
    runner.work(device, *reference);
    for (std::future<void>& helper : helpers) helper.get();

    for (SuiteJob& job : jobs) std::move(job.rows.begin(), job.rows.end(), std::back_inserter(findings.rows));
    findings.was_stopped = Control{stop}.is_stopped();
    findings.lacked_memory = runner.lacked_memory();
    const bool has_broken_down = std::any_of(findings.rows.begin(), findings.rows.end(), [](const Row& row) {
        return row.status == Status::Fail && std::isnan(row.error);
    });
    if (plan.gives_verdict() && findings.is_complete() && !has_broken_down)
        findings.speeds = measure_speeds(device, *reference, findings, {stop});
}

}  // namespace

std::size_t Findings::count(Status status) const {
    return std::count_if(rows.begin(), rows.end(), [&](const Row& row) { return row.status == status; });
}

Findings run_suite(const Plan& plan, const device::DeviceCatalogue& catalogue, const std::atomic<bool>* stop,
                   const RowWatcher& on_rows) {
    const Stopwatch watch;
    Findings findings{.device = {plan.device}};
    try {
        run_batches(batches_of(plan), plan, catalogue, stop, on_rows, findings);
    } catch (const Stopped&) {
        findings.was_stopped = true;
    } catch (const DeviceLost& error) {
        const Row label{.part = "maths", .name = "opening", .precision = plan.precision.value_or(Precision::Single)};
        findings.rows = with_note(label, Status::Fail, error.what());
        if (on_rows) on_rows(findings.rows, 1);
    }
    const std::vector<std::string> parts = part_names();
    const auto rank = [&](const Row& row) { return std::find(parts.begin(), parts.end(), row.part); };
    if (!plan.is_of_study()) {
        std::stable_sort(findings.rows.begin(), findings.rows.end(),
                         [&](const Row& a, const Row& b) { return rank(a) < rank(b); });
    }
    findings.seconds = watch.seconds();
    return findings;
}

}  // namespace concord::verify
