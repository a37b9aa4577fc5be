#include "ui/workspace/engine.hpp"

#include <utility>

#include "core/base/stopwatch.hpp"

namespace concord::ui {
namespace {

constexpr double quick_seconds = 0.15;
constexpr double frame_seconds = 0.04;

}  // namespace

Engine::Engine(device::DeviceCatalogue catalogue) : catalogue_(std::move(catalogue)), thread_([this] { serve(); }) {}

Engine::~Engine() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
        stop_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Engine::submit(Job job) {
    const std::lock_guard lock(mutex_);
    if (!waiting_) ++outstanding_;
    waiting_ = std::move(job);
    wake_.notify_one();
}

void Engine::stop() {
    std::optional<Job> dropped;
    {
        const std::lock_guard lock(mutex_);
        dropped = std::exchange(waiting_, std::nullopt);
        stop_ = true;
    }
    if (!dropped) return;
    --outstanding_;
    Q_EMIT finished({*dropped, nullptr, std::make_exception_ptr(Stopped())});
}

void Engine::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return waiting_ || is_closing_; });
        if (is_closing_) break;
        const Job job = *std::exchange(waiting_, std::nullopt);
        stop_ = false;
        lock.unlock();
        QMetaObject::invokeMethod(this, [this, report = perform(job)] {
            --outstanding_;
            Q_EMIT finished(report);
        });
    }
    opened_.reset();
}

Report Engine::perform(const Job& job) {
    const Stopwatch running;
    Stopwatch since_frame;
    const auto is_frame_due = [&] {
        if (since_frame.seconds() < frame_seconds) return false;
        since_frame = {};
        return true;
    };
    const auto on_progress = [&](double part) {
        if (!is_frame_due()) return;
        QMetaObject::invokeMethod(this, [this, part] { Q_EMIT progressed(part); });
        const std::lock_guard lock(mutex_);
        if (waiting_ && !job.is_fit && running.seconds() > quick_seconds) stop_ = true;
    };
    const auto on_improvement = [&](const study::Results& best) {
        if (!is_frame_due()) return;
        const Report report{job, std::make_shared<const study::Results>(best)};
        QMetaObject::invokeMethod(this, [this, report] { Q_EMIT improved(report); });
    };
    Report report{job};
    try {
        if (!job.study) return {.job = job, .device = catalogue_.describe(job.device.id)};
        if (!opened_ || opened_->id != job.device.id) opened_.emplace(catalogue_, job.device, &stop_);
        report.device = opened_->device->info();

        study::Target target = opened_->target(job.device);
        target.wants_parts = job.wants_parts;
        const Control control{&stop_, on_progress};
        report.results = std::make_shared<const study::Results>(
            job.is_fit ? study::fit_study(*job.study, target, job.fit_options, control, on_improvement)
                       : study::run_study(*job.study, target, control));
    } catch (const std::exception&) {
        report.error = std::current_exception();
    }
    return report;
}

}  // namespace concord::ui
