#include "ui/workspace/batch_runner.hpp"

#include "core/study/batch/scheduler.hpp"
#include "core/study/runtime/runtime.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

BatchRunner::BatchRunner(device::DeviceCatalogue catalogue) : catalogue_(std::move(catalogue)) {
    frame_.setSingleShot(true);
    frame_.setInterval(150);
    connect(&frame_, &QTimer::timeout, this, &BatchRunner::advanced);
}

void BatchRunner::show(study::Batch batch, std::vector<study::ItemOutcome> outcomes) {
    stop();
    batch_ = std::make_shared<const study::Batch>(std::move(batch));
    outcomes_ = std::move(outcomes);
    is_busy_ = false;
    Q_EMIT advanced();
    Q_EMIT changed();
}

void BatchRunner::start(study::Batch batch, const DeviceChoice& device) {
    const std::size_t count = batch.series[0].files.size();
    show(std::move(batch), std::vector<study::ItemOutcome>(count));
    stop_ = std::make_shared<std::atomic<bool>>();
    is_busy_ = true;
    background_.submit([this, device, own = batch_, stop = stop_]() -> Background::Outcome {
        const auto take = [&](const study::Item& item, const study::ItemOutcome& outcome) {
            QMetaObject::invokeMethod(this, [this, own, outcome, number = item.number] {
                if (own != batch_) return;
                outcomes_[number] = outcome;
                if (!frame_.isActive()) frame_.start();
            });
        };
        std::optional<Message> failure;
        try {
            study::BatchScheduler scheduler(*own, take);
            study::Runtime runtime(catalogue_, device, stop.get());
            study::work_through(*own, scheduler, scheduler.items().size(), runtime.target(), {stop.get()});
            scheduler.write_table();
        } catch (const Stopped&) {
            // While the device opened.
        } catch (const std::exception& error) {
            failure = message_for(error);
        }
        return [this, own, failure] {
            if (own != batch_) return;
            is_busy_ = false;
            Q_EMIT advanced();
            Q_EMIT noticed(failure ? *failure : summary());
            Q_EMIT changed();
        };
    });
    Q_EMIT changed();
}

void BatchRunner::stop() {
    if (stop_) *stop_ = true;
}

void BatchRunner::clear() {
    stop();
    batch_.reset();
    outcomes_.clear();
    is_busy_ = false;
    Q_EMIT advanced();
    Q_EMIT changed();
}

std::size_t BatchRunner::count(study::ItemOutcome::Status status) const {
    return std::ranges::count(outcomes_, status, &study::ItemOutcome::status);
}

Message BatchRunner::summary() const {
    const std::size_t converged = count(study::ItemOutcome::Status::Converged);
    return {converged == outcomes_.size() ? Message::Level::Note : Message::Level::Warning,
            tr("%1 of %2 fits converged. Double-click a file to see its fit. The results are in %3")
                .arg(converged)
                .arg(outcomes_.size())
                .arg(from_path(batch_->folder))};
}

}  // namespace concord::ui
